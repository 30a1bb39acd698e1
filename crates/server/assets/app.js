// Smooths the pages. Every one of them works without it.
