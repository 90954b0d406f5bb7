/** The kinds of hand-written file, each with the text that a new one starts from. */
export const KINDS = [
  {
    label: "Script: sentences, as blocks make them",
    extension: ".prose",
    example: `// Says hello when the object appears.
sentence Hello:
{
	events: started();
	then:
	{
		say(self, "Hello!");
	}
}
`,
  },
  {
    label: "Check: runs once, and passes or fails",
    extension: ".prose",
    example: `// A check passes unless it calls fail.
if (count(Pawns.Red) == 0) fail("There are no red pawns left.");
`,
  },
  {
    label: "Stuck rules: when a sliding puzzle is lost",
    extension: ".stuck",
    example: `// Stuck once there are more red pawns than blue ones.
R > B;
`,
  },
];

export const HOST = "host.json";

export const HOST_EXAMPLE = `{
  // What scripts may call. Any other call becomes an error, and its block leaves the sidebar.
  "functions": [{ "name": "say", "parameters": ["object", "text"] }],
  "events": [],
  // The messages that the game sends and listens for, and the whiteboard keys that it writes.
  "messages": [],
  "hears": [],
  "keys": []
}
`;
