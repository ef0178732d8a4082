awk '{
    h = atan2(0, -1) / 1000
    exact = h * cos(h / 2) / sin(h / 2)
    printf "Job: %.12f\nFormula: %.12f\n", $1, exact
    print (($1 - exact) ^ 2 < 1e-20 ? "The result is right." : "The result is WRONG.")
}' "area.$cluster.txt"
