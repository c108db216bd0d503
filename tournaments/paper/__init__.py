"""PDFs for the wall and the tables. Each is drawn line by line, so its cost follows the number of players."""
