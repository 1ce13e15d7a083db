<?xml version="1.0" encoding="UTF-8"?>
<source>
  <publisher>Larkspur Analytics, a made-up employer</publisher>
  <job>
    <title>Senior Python Developer</title>
    <date>2026-12-17T09:00:00Z</date>
    <referencenumber>41</referencenumber>
    <url>https://larkspur.example/careers/41</url>
    <company>Larkspur Analytics</company>
    <city>Toronto</city>
    <state>ON</state>
    <country>CA</country>
    <salary>CAD 140,000 - 165,000 per year</salary>
    <description><![CDATA[<p>We help regional grocers forecast demand and throw away less food. You will own the services that turn till data into nightly forecasts, and keep PostgreSQL fast as the number of shops doubles.</p>]]></description>
  </job>
  <job>
    <title>Python Test Engineer</title>
    <date>2026-12-10T09:00:00Z</date>
    <referencenumber>38</referencenumber>
    <url>https://larkspur.example/careers/38</url>
    <company>Larkspur Analytics</company>
    <city>Montreal</city>
    <state>QC</state>
    <country>CA</country>
    <salary>CAD 95,000 - 115,000 per year</salary>
    <description><![CDATA[<p>Our forecasts decide what goes on the shelves tomorrow. You will build the test rigs that replay a year of sales in minutes, and help each team to find its faults before a grocer does.</p>]]></description>
  </job>
</source>
