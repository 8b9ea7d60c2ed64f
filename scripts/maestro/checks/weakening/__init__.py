"""Signs that checks were made to pass, rather than the code made right."""
