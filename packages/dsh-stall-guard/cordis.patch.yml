# A profile's own row replaces this one's `config` whole, so the defaults live in the binary.
- insert:
    - id: stall-guard
      name: dsh-stall-guard
