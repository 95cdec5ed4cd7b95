executable('bench-subscriber', 'main.c', dependencies: [base_dep, libmuster_dep])
