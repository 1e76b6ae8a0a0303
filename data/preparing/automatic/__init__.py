"""The choices that `prepare` makes for "auto". None depends on the order of the rows or the columns."""
