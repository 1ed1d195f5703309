version: 1
steps:
  - launch: {program: mousepad}
  - fill: {target: role=textbox, text: héllo "x"}
  - type: {secret: PW}
