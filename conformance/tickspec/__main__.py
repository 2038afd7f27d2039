from tickspec.cli import main

main()
