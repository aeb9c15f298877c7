from sightword.cli.main import main

main()
