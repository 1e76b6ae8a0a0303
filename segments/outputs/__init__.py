"""What people take away: tables, figures and files, made of measures and words."""
