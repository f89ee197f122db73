"""Work spread over processes or a Dask cluster, and runs that resume."""
