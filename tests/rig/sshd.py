"""A real sshd on loopback, and a machine with no desktop that logs in to it."""

import getpass
import os
import shutil
import socket
import subprocess
from pathlib import Path

from rig.desktop import until
from rig.hand import PROGRAM


def start(desktop, near_env):
    """Logins get the desktop's home and no display. Returns the variables of the near side."""
    home, near = desktop.home, Path(near_env["HOME"])
    for key in (home / "host-key", near / "key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (home / ".local/bin").mkdir(parents=True, exist_ok=True)
    (home / ".local/bin/deskhand").symlink_to(PROGRAM)
    (home / ".bashrc").write_text("printf 'Welcome'\n")
    (home / "sshd.conf").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host-key\nPidFile none\nUsePAM no\n"
        f"AuthorizedKeysFile {near}/key.pub\nStrictModes no\nPasswordAuthentication no\n"
        f"SetEnv HOME={home} XDG_RUNTIME_DIR={home}/run LANG=C.UTF-8 PATH=/usr/bin:/bin\n"
    )
    (near / "known").write_text(f"[127.0.0.1]:{port} {(home / 'host-key.pub').read_text()}")
    (near / "ssh.conf").write_text(
        f"HostName 127.0.0.1\nPort {port}\nIdentityFile {near}/key\nIdentitiesOnly yes\n"
        f"IdentityAgent none\nUserKnownHostsFile {near}/known\nBatchMode yes\n"
    )
    # ssh looks for its settings in the account's home, whatever HOME says.
    (near / "bin").mkdir()
    (near / "bin/ssh").write_text(
        f'#!/bin/sh\necho "$@" >> {near}/ssh-lines; env >> {near}/ssh-lines\n'
        f'exec {shutil.which("ssh")} -F {near}/ssh.conf "$@"\n'
    )
    (near / "bin/ssh").chmod(0o700)
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    log = home / "sshd.log"
    desktop.spawn("/usr/sbin/sshd", "-D", "-f", home / "sshd.conf", "-E", log)
    assert until(lambda: log.exists() and "listening" in log.read_text()), "sshd did not start"
    return near_env | {"PATH": f"{near}/bin:{near_env['PATH']}"}


def hang_up(near_env):
    for path in Path(near_env["XDG_RUNTIME_DIR"]).glob("deskhand/ssh-*"):
        subprocess.run(["ssh", "-F", "none", "-S", path, "-qO", "exit", HOST], check=False)


HOST = f"{getpass.getuser()}@lab"
