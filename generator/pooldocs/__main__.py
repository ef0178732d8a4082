from pooldocs.cli import main

main(prog_name="pooldocs")
