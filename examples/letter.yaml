# deskhand run examples/letter.yaml --virtual --var name=Ada
version: 1
name: Write a letter in Mousepad
vars:
  file: letter.txt
steps:
  - launch: mousepad
  - fill: [role=textbox, "Dear ${name}, your order 007 is on its way."]
  - expect: {target: role=textbox, text-contains: order 007}
  - menu: File > Save As
  - dialog file: ${file}
  - wait:
      window: title=${file}
  - quit: mousepad
