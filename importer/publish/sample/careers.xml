<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up employer's own feed. The sample board carries its first two jobs too. -->
<source>
  <publisher>Northglass Health careers</publisher>
  <publisherurl>https://northglass.example.com/careers</publisherurl>
  <job>
    <title>Product Designer</title>
    <date>2026-12-15T09:00:00Z</date>
    <referencenumber>NG-2041</referencenumber>
    <url>https://northglass.example.com/careers/ng-2041</url>
    <company>Northglass Health</company>
    <city>Toronto</city>
    <state>ON</state>
    <country>CA</country>
    <description><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Redesign the front-desk booking flow</li><li>Watch receptionists at work every month</li></ul>
<h3>What you bring</h3>
<p>A portfolio that shows research as well as screens.</p>]]></description>
    <salary>CAD 105,000 - 125,000 per year</salary>
    <jobtype>fulltime</jobtype>
  </job>
  <job>
    <title>Site Reliability Engineer</title>
    <date>2026-12-09T14:30:00Z</date>
    <referencenumber>NG-2037</referencenumber>
    <url>https://northglass.example.com/careers/ng-2037</url>
    <company>Northglass Health</company>
    <country>CA</country>
    <description><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Keep booking available through clinic hours</li><li>Automate failover and rehearse it</li></ul>
<h3>What you bring</h3>
<p>Linux, Terraform and on-call experience.</p>]]></description>
    <salary>CAD 130,000 - 155,000 per year</salary>
    <jobtype>fulltime</jobtype>
    <remotetype>Fully remote</remotetype>
  </job>
  <job>
    <title>Python Developer, Integrations</title>
    <date>2026-12-17T16:10:00Z</date>
    <referencenumber>NG-2046</referencenumber>
    <url>https://northglass.example.com/careers/ng-2046</url>
    <company>Northglass Health</company>
    <city>Vancouver</city>
    <state>BC</state>
    <country>CA</country>
    <description><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Connect our calendar to the records that clinics already keep</li><li>Turn each partner's quirks into tests</li></ul>
<h3>What you bring</h3>
<p>Three years of Python. The salary is CAD 110,000 to 135,000 a year.</p>]]></description>
    <jobtype>fulltime</jobtype>
    <remotetype>Hybrid remote</remotetype>
  </job>
</source>
