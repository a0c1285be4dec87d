from verifield.cli import main

main()
