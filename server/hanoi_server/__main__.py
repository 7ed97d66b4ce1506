from hanoi_server.main import main

main(prog_name="hanoi-server")
