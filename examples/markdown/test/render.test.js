const assert = require("node:assert/strict");
const { test } = require("node:test");
const { render } = require("../src");

const CASES = {
  "paragraphs end at a blank line": ["one\r\ntwo\n\nthree", "<p>one\ntwo</p>\n<p>three</p>"],
  "HTML is escaped": ['<b> & "c"', "<p>&lt;b&gt; &amp; &quot;c&quot;</p>"],
  "emphasis nests": ["**a *b* c** \\*d", "<p><strong>a <em>b</em> c</strong> *d</p>"],
  "code is left as it is": [
    "`*a*`\n```js\n1 < 2\n```",
    '<p><code>*a*</code></p>\n<pre><code class="js">1 &lt; 2</code></pre>',
  ],
  "headings get anchors of their own": [
    "# Set up\n## Set up",
    '<h1 id="set-up">Set up</h1>\n<h2 id="set-up-2">Set up</h2>',
  ],
  "lists nest": ["1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"],
  "quotes hold blocks": ["> a\n>\n> ---", "<blockquote><p>a</p>\n<hr></blockquote>"],
  "tables have a head": ["| a |\n| - |\n| b |", "<table><tr><th>a</th></tr><tr><td>b</td></tr></table>"],
  "links may be defined later": ["[a][The Docs] [b][c]\n\n[the  docs]: /d", '<p><a href="/d">a</a> [b][c]</p>'],
  "unsafe links are plain text": ["[a](javascript:b) [c](https://d/)", '<p>a <a href="https://d/">c</a></p>'],
};

for (const [name, [markdown, html]] of Object.entries(CASES)) test(name, () => assert.equal(render(markdown), html));
