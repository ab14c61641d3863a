"""What people read: the HTML page, the notebook table and the CSV files."""

from jaxtopics.report.folder import FILES, write_files
from jaxtopics.report.page import render_report, topics_table
from jaxtopics.report.tables import document_rows, write_csv

__all__ = ["FILES", "document_rows", "render_report", "topics_table", "write_csv", "write_files"]
