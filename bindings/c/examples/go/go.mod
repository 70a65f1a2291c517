module isokex.example/agree

go 1.21
