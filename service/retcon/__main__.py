from retcon.cli import main

main(prog_name="retcon")
