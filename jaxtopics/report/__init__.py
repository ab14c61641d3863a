"""What people read: the HTML page, the notebook's table, the terminal's and the CSV files."""
