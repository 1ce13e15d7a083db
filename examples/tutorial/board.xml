<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:job_listing="https://board.example">
<channel>
  <title>A made-up job board</title>
  <link>https://board.example</link>
  <description>Its first job is in the other two feeds as well.</description>
  <item>
    <title>Senior Python Developer</title>
    <link>https://board.example/jobs/1</link>
    <pubDate>Thu, 17 Dec 2026 09:00:00 GMT</pubDate>
    <description><![CDATA[<p>We help regional grocers forecast demand and throw away less food. You will own the services that turn till data into nightly forecasts, and keep PostgreSQL fast as the number of shops doubles.</p>]]></description>
    <job_listing:company>Larkspur Analytics</job_listing:company>
    <job_listing:location>Toronto, Canada</job_listing:location>
  </item>
  <item>
    <title>Python Data Engineer</title>
    <link>https://board.example/jobs/2</link>
    <pubDate>Wed, 16 Dec 2026 09:00:00 GMT</pubDate>
    <description><![CDATA[<p>Move each night's ledgers into our warehouse, and prove that they add up.</p>]]></description>
    <job_listing:company>Osprey Ledger</job_listing:company>
    <job_listing:location>Berlin, Germany</job_listing:location>
  </item>
  <item>
    <title>Product Designer</title>
    <link>https://board.example/jobs/3</link>
    <pubDate>Tue, 15 Dec 2026 09:00:00 GMT</pubDate>
    <description><![CDATA[<p>Redesign the way that community clinics book their patients.</p>]]></description>
    <job_listing:company>Northglass Health</job_listing:company>
    <job_listing:location>Toronto, Canada</job_listing:location>
  </item>
</channel>
</rss>
