from pushbooster.cli import main

main()
