version: 1
Name: Fill in an order
vars:
  country: Japan
  name: nobody
steps:
  - launch: {program: "${python}", arguments: [-B, "${app}", "3", state.json, "3"], timeout: 60s}
  - snapshot
  - fill: [Name, ${NAME}]
  - fill: {target: Password, secret: PW}
  - fill: [Notes, "--via", --via, input]
  - expect: {target: Notes, value: --via}
  - fill:
      target: Notes
      text: 007 no 1.50 $${name}
  - Select: [Country, ${country}]
  - click: Count
    expect: "Clicks: 1"
  - click: Swap
    expect-gone: Keep
  - check: Subscribe
  - expect: {target: Subscribe, state: checked}
  - expect: {target: Locked, state: enabled, not: true}
  - expect: {target: Serial, text-contains: SN}
  - expect: {target: Erase, text: Erase}
  - expect: {target: Remove, count: 2}
  - is: [enabled, Locked]
  - get: [value, Name]
  - click: Ask
  - dialog accept
