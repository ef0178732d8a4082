plugins: [search, pooldocs]
