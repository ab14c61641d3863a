"""What people read: the two pages, the workbook, the CSV files, and what a terminal and a notebook show."""
