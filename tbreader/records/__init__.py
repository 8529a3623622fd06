"""The worklist, and the results and reads that are kept between runs."""
