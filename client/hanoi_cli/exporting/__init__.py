"""`hanoi export`: a job, the folder that holds its parts, and the workers that write them."""
