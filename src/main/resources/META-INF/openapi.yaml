# What all routes share. Quarkus adds the routes, and OpenApiConventions joins the two.
openapi: 3.1.0
info:
  title: Rollcall
  description: >-
    Who was here, and when? Exact answers from bitmaps in stock Redis.
    An unknown parameter or JSON field is refused, and every error is an RFC 9457 problem document.
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: >-
        An ingest, read, write or admin key, for all apps or for one. Write includes the two before it, and admin all.
        A service with no keys set needs none.
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: "The value, why it is wrong and what would work."}
      examples:
        - type: about:blank
          title: Bad Request
          status: 400
          detail: Unknown parameter 'day'; this route takes date, event
    Event:
      type: object
      properties:
        user: {type: string, description: "A user id, 1 to 256 bytes of text. A whole number works too. Only an event with an anonymousId or an amount may have none."}
        anonymousId: {type: string, description: "A visitor's id. Beside a user, it links the two."}
        event: {type: string, description: "The event's name."}
        time: {type: string, description: "ISO 8601, a date, or epoch seconds or milliseconds. Now if left out."}
        tags: {type: object, additionalProperties: {type: string}, maxProperties: 16}
        amount: {type: number, description: "Negative for a refund. Under 10^12, and rounded to 6 places. A decimal as text works too."}
        currency: {type: string, description: "Three letters. It is the tag `currency`, in capitals."}
        id: {type: string, description: "Up to 128 bytes. A user's events with the same name and id are one, if they arrive within 7 days."}
    IdLink:
      type: object
      required: [user, anonymousId]
      properties:
        user: {type: string, description: "A user id, 1 to 256 bytes of text."}
        anonymousId: {type: string, description: "The id that they had as a visitor."}
  requestBodies:
    Links:
      description: An array of links, or one link alone.
      required: true
      content:
        application/json:
          schema: {type: array, items: {$ref: "#/components/schemas/IdLink"}}
          example: [{user: "42", anonymousId: a7f3}]
    Events:
      description: An array of events, one event alone, or one event a line.
      required: true
      content:
        application/json:
          schema: {type: array, items: {$ref: "#/components/schemas/Event"}}
          example: [{user: "42", event: purchase, tags: {platform: ios}}]
        application/x-ndjson:
          schema: {type: string}
          example: |
            {"user": "42"}
            {"user": "43"}
    SegmentCalls:
      description: Segment's format. Fields that Rollcall does not know are ignored.
      required: true
      content:
        application/json:
          schema: {type: object}
          example: {batch: [{type: track, userId: "42", event: purchase, properties: {platform: ios}}]}
    PostHogEvents:
      description: PostHog's format. Fields that Rollcall does not know are ignored.
      required: true
      content:
        application/json:
          schema: {type: object}
          example: {batch: [{distinct_id: "42", event: purchase, properties: {platform: ios}}]}
  responses:
    BadInput:
      description: A value is wrong, or a parameter or field is unknown. The same request will never work.
      content: &problem
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    NoKey: {description: The key is missing or unknown., content: *problem}
    WrongKey: {description: "The key is for another app, or its role is too weak.", content: *problem}
    NotFound: {description: The app or another name does not exist., content: *problem}
    TooSlow: {description: The body stalled., content: *problem}
    Conflict: {description: What is already stored rules the request out., content: *problem}
    Gone: {description: The question is about days that keepDays has deleted., content: *problem}
    TooLarge: {description: The body is past a limit., content: *problem}
    Busy:
      description: A queue is full. Send the request again.
      headers: &retry
        Retry-After: {description: The seconds to wait., schema: {type: integer}}
      content: *problem
    Unavailable:
      description: Redis, the journal or the archive is out of reach. Send the request again.
      headers: *retry
      content: *problem
# For a parameter that has no description of its own. Resources take every parameter as text, to explain a bad one.
x-parameters:
  app: The app's name. The app named default always exists.
  from: {required: true, description: "The first day, included, such as 2026-12-25 or -7d."}
  user: A user id, 1 to 256 bytes of text.
  userId: {required: true, description: "A user id, 1 to 256 bytes of text."}
  name: The name that it is defined under.
  date: A day in the app's time zone, such as 2026-12-25, today or -7d, or a time in it. Today if left out.
  to: The last day, included. Today if left out.
  startDate: {required: true, description: "The first day, included."}
  endDate: The last day, included.
  time: ISO 8601, a date, or epoch seconds or milliseconds. Now if left out.
  timeZone: A time zone such as Europe/Paris. The app's if left out.
  month: A month such as 2026-12.
  event: An event's name. Any activity if left out.
  returnEvent: The event that counts as a return, or * for any.
  flag: A flag's name. In a question, only its present users are counted.
  trait: Only the users who have this trait now, such as plan:pro. Repeat it for any of several values.
  tag: Only events with this tag, such as platform:ios.
  audience: Only the users of this saved audience.
  exclude: All but the users of this saved audience.
  cohortTag: Only users whose cohort event had this tag, such as source:ads, however they come back.
  by: A tag's name, event, or a trait as in trait:plan, to split the answer by its values.
  untagged: If true, a split by a tag adds the group (none), for the users who lack it.
  window: rolling (default) or calendar.
  metric: dau, wau or mau.
  minDays: The fewest active days, or all. 1 if left out.
  period: day (default), week or month.
  periods: {type: integer, description: "How many periods to follow each cohort. 12 if left out."}
  cohort: new (default) or active.
  mode: on (default), onOrAfter or every.
  limit: {type: integer, description: "The most entries in one page."}
  cursor: The value of next in the page before.
  dryRun: {type: boolean, description: "If true, says what would happen and changes nothing."}
  ip: An IPv4 or IPv6 address.
  list: blacklist or whitelist.
  subject: What the timeline is about, such as a user or a device.
  id: An instance's id, as the list of instances gives it.
  Idempotency-Key: Any text that is new for each request. A repeat with the same one gets the first answer.
  charset: The file's charset, such as windows-1252, where it is not UTF-8 and has no byte-order mark.
  dateOrder: DMY or MDY, where the dates leave that open.
  maxBadPercent: The share of the rows that may be bad, from 0 to 100. The default is 1.
  sheet: A workbook's sheet, by name or by number from 1.
  column: The column or field of a feed's addresses, or two with a comma for the ends of a range.
  eventName: One event name for all rows.
