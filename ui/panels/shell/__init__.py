"""What every page has around it: the frame, the navigation, Results and the bridge to the browser."""
