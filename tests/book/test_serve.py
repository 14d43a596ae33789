import re
import socket
import subprocess
import sys
from http.client import HTTPConnection

from tdcourse.cli import main


def test_the_site_is_served_on_loopback(tmp_path):
    (tmp_path / "index.html").write_text("hola")
    (tmp_path / "python.wasm").touch()
    command = [sys.executable, "-m", "tdcourse", "serve", str(tmp_path), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1]
            connection = HTTPConnection("127.0.0.1", int(port))
            connection.request("GET", "/")
            assert connection.getresponse().read() == b"hola"
            connection.request("GET", "/python.wasm")
            assert connection.getresponse().getheader("Content-Type") == "application/wasm"
        finally:
            server.terminate()


def test_without_a_site_it_says_to_build_one(tmp_path, capsys):
    assert main(["serve", str(tmp_path)]) == 2
    assert "tdcourse build" in capsys.readouterr().err


def test_a_port_in_use_or_out_of_range_is_named(tmp_path, capsys):
    (tmp_path / "index.html").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in (taken.getsockname()[1], 70000):
            assert main(["serve", str(tmp_path), "--port", str(port)]) == 2
            assert f"port {port}" in capsys.readouterr().err
