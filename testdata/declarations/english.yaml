# Invented tools in the styles of well-known MCP servers. `expect` lists the findings, and is model-labelled.
tools:
  - name: list_tickets
    description: List the tickets of a repository, with optional filters.
    expect: [enum-in-prose state, enum-in-prose direction, default-in-prose perPage, redundant-description labels, cryptic-parameter q]
    inputSchema:
      type: object
      required: [owner]
      properties:
        owner: {type: string, description: Repository owner (user name or organisation)}
        q: {type: string, description: Search terms}
        state: {type: string, description: "Filter by state (open, closed, all)"}
        direction: {type: string, description: "Sort direction ('asc' or 'desc')"}
        perPage: {type: number, description: "Results per page (default 30, max 100)"}
        labels: {type: array, items: {type: string}, description: The labels}
        branch: {type: string, description: Branch to look at (defaults to the repository's default branch)}
        base: {type: string, description: "Where to start: a branch, tag or commit"}
  - name: list_reviews
    description: List the reviews of a repository, with optional filters.
    inputSchema: {type: object, properties: {owner: {type: string}}}
  - name: read_page
    expect: [default-in-prose max_length, default-in-prose raw, enum-in-prose format, call-example]
    description: |
      Download a page and turn it into text. Call this whenever the user pastes a link.

      Args:
          url: Address of the page
          max_length: Characters to return (default: 5000)
          raw (bool, optional): Skip the conversion. Defaults to False.
          format: Either "markdown" or "text"

      Examples:
          >>> read_page("https://example.com", max_length=100)
    inputSchema:
      type: object
      properties: {url: {type: string}, max_length: {type: integer}, raw: {type: boolean}, format: {type: string}}
  - {name: get_merge_reviews, description: Get the reviews of a merge request}
  - {name: get_merge_comments, description: Get the review comments of a merge request}
  - name: post_message
    description: 'Post to a channel. For example, {"channel": "C01", "text": "hi"} greets the room.'
    expect: [call-example, required-with-default notify, redundant-description channel_id]
    inputSchema:
      type: object
      required: [channel, notify]
      properties:
        channel: {type: string}
        channel_id: {type: string, description: ID of the channel}
        thread_ts: {type: string, description: Timestamp of the parent message}
        notify: {type: boolean, default: true}
        user: {type: string, description: Whom to mention. Accepts name or id.}
        value: {type: string, description: "What to fill in. If it is a switch, this should be `on` or `off`."}
        filter: {type: string, description: "What to filter by. There is one filter. It looks at the kind (either `dm` or `room`)."}
        roles: {type: string, description: "Roles to include. Browsing defaults to 'user'."}
        icon: {type: string, description: "An emoji such as 'tada', 'eyes' or 'wave'"}
  - name: route
    description: Find the way between two places.
    expect: [enum-in-prose travel, default-in-prose travel, enum-in-prose avoid, default-in-prose locale, cryptic-parameter dep_tm, default-in-prose zoom]
    inputSchema:
      type: object
      properties:
        travel: {type: string, description: "driving (default), walking, bicycling or transit"}
        avoid: {type: array, items: {type: string}, description: "What to avoid. Valid values: tolls, highways, ferries"}
        locale: {type: string, description: "Language of the directions. If not specified, 'en' is used."}
        dep_tm: {type: string, description: When to leave}
        lat: {type: number}
        lng: {type: number}
        zoom: {type: integer, description: "Map zoom, 12 by default"}
  - name: screenshot
    description: Capture the page or one element.
    expect: [default-in-prose width, enum-in-prose waitUntil, default-in-prose timeout, enum-in-prose encoding]
    inputSchema:
      type: object
      properties:
        width: {type: number, description: "Width in pixels [default: 800]"}
        waitUntil: {type: string, description: "When to shoot. Options:\n- load: the page has loaded\n- idle: the network is quiet"}
        timeout: {type: number, description: Default timeout is 30 seconds.}
        encoding: {type: string, description: Must be one of png|jpeg|webp}
        path: {type: string, description: "Where to save it. Can be absolute or relative."}
        selector: {type: string, description: "CSS selector, e.g. '#main' or '.card'"}
        quality: {type: integer, description: "Defaults to 80 for jpeg and 100 for png"}
  - name: run_query
    description: Run a read-only SQL query against the database and return the rows.
    inputSchema: {type: object, properties: {sql: {type: string}}}
  - name: execute_query
    expect: [near-duplicate-tool]
    description: Execute a read-only SQL query on the database and return the resulting rows.
    inputSchema: {type: object, properties: {sql: {type: string}}}
  - name: search_docs
    description: Search the documentation for pages that match a keyword.
    inputSchema: {type: object, properties: {keyword: {type: string}}}
  - name: find_documentation
    expect: [near-duplicate-tool]
    description: Finds documentation pages matching a keyword.
    inputSchema: {type: object, properties: {keyword: {type: string}}}
  - name: start_container
    description: Start a container on the connected Docker host, by its name, and wait until the daemon confirms it.
    inputSchema: {type: object, properties: {name: {type: string}}}
  - name: stop_container
    description: Stop a container on the connected Docker host, by its name, and wait until the daemon confirms it.
    inputSchema: {type: object, properties: {name: {type: string}}}
  - name: add
    description: Add two numbers. Returns {"sum":3} or an error.
    inputSchema: {type: object, properties: {a: {type: number}, b: {type: number}}}
  - name: create_event
    description: Put an event in the calendar. Look for a free slot with find_slot(day="mon") first.
    expect: [default-in-prose Reminder.minutes, enum-in-prose guests.rsvp, enum-in-prose priority]
    inputSchema:
      type: object
      $defs:
        Colour: {type: string, enum: [red, green]}
        Reminder: {type: object, properties: {minutes: {type: integer, description: "Lead time; the default is 10"}}}
      properties:
        colour: {anyOf: [{$ref: "#/$defs/Colour"}, {type: "null"}], description: "One of: red, green"}
        reminder: {$ref: "#/$defs/Reminder"}
        timezone: {type: string, description: "IANA name (Europe/Paris, Asia/Tokyo)"}
        date_format: {type: string, description: "Format: YYYY/MM/DD"}
        content_type: {type: string, description: "Media type: text/plain"}
        priority: {type: integer, description: "0 = none, 1 = urgent, 2 = high"}
        guests:
          type: array
          items: {type: object, properties: {rsvp: {type: string, description: "Their answer - 'yes', 'no', 'maybe'"}}}
