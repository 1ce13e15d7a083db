<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:job_listing="https://board.example.com">
<channel>
  <title>Jobmill sample board</title>
  <link>https://board.example.com</link>
  <description>Made-up listings from made-up companies.</description>
  <item>
    <title>Senior Python Engineer</title>
    <link>https://board.example.com/job/senior-python-engineer/</link>
    <guid isPermaLink="false">sample-101</guid>
    <pubDate>Fri, 18 Dec 2026 15:40:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We help regional grocers forecast demand and throw away less food.</p>
<h3>What you will do</h3>
<ul><li>Own the services that turn till data into nightly forecasts</li><li>Keep PostgreSQL fast as the number of shops doubles</li></ul>
<h3>What you bring</h3>
<p>Five years of Python in production.</p>]]></content:encoded>
    <job_listing:company>Larkspur Analytics</job_listing:company>
    <job_listing:location>Remote, Europe</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Software Engineering</job_listing:job_category>
    <job_listing:salary>€80,000 - €98,000 per year</job_listing:salary>
  </item>
  <item>
    <title>Robotics Field Technician</title>
    <link>https://board.example.com/job/robotics-field-technician/</link>
    <guid isPermaLink="false">sample-102</guid>
    <pubDate>Thu, 17 Dec 2026 22:27:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We build small inspection robots for harbours and offshore wind farms.</p>
<h3>What you will do</h3>
<ul><li>Commission robots on site and train their operators</li><li>Report faults to the firmware team</li></ul>
<h3>What you bring</h3>
<p>An electrical qualification and a head for heights.</p>]]></content:encoded>
    <job_listing:company>Tidewater Robotics</job_listing:company>
    <job_listing:location>Aberdeen, United Kingdom</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Operations</job_listing:job_category>
    <job_listing:salary>£38,000 - £44,000 per annum</job_listing:salary>
  </item>
  <item>
    <title>Technical Copywriter</title>
    <link>https://board.example.com/job/technical-copywriter/</link>
    <guid isPermaLink="false">sample-103</guid>
    <pubDate>Thu, 17 Dec 2026 05:14:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We publish practical books and courses for people who make things.</p>
<h3>What you will do</h3>
<ul><li>Turn authors' drafts into clear, tested tutorials</li><li>Write the catalogue copy for each season</li></ul>
<h3>What you bring</h3>
<p>Published samples of technical writing.</p>]]></content:encoded>
    <job_listing:company>Quillfeather Press</job_listing:company>
    <job_listing:location>Remote</job_listing:location>
    <job_listing:job_type>Freelance</job_listing:job_type>
    <job_listing:job_category>Copywriting</job_listing:job_category>
    <job_listing:salary>USD 55 - 70 per hour</job_listing:salary>
  </item>
  <item>
    <title>Product Designer</title>
    <link>https://board.example.com/job/product-designer/</link>
    <guid isPermaLink="false">sample-104</guid>
    <pubDate>Wed, 16 Dec 2026 12:01:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Redesign the front-desk booking flow</li><li>Watch receptionists at work every month</li></ul>
<h3>What you bring</h3>
<p>A portfolio that shows research as well as screens.</p>]]></content:encoded>
    <job_listing:company>Northglass Health</job_listing:company>
    <job_listing:location>Toronto, Canada</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Design</job_listing:job_category>
    <job_listing:salary>CA$105,000 - CA$125,000 a year</job_listing:salary>
  </item>
  <item>
    <title>Wayfinding Design Intern</title>
    <link>https://board.example.com/job/wayfinding-design-intern/</link>
    <guid isPermaLink="false">sample-105</guid>
    <pubDate>Tue, 15 Dec 2026 18:48:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We are a design studio that works for museums and public transport.</p>
<h3>What you will do</h3>
<ul><li>Draw signs and maps for a new tram line</li><li>Test prototypes with passengers</li></ul>
<h3>What you bring</h3>
<p>Current study in graphic or spatial design.</p>]]></content:encoded>
    <job_listing:company>Marrow &amp; Finch</job_listing:company>
    <job_listing:location>Lisboa, Portugal</job_listing:location>
    <job_listing:job_type>Internship</job_listing:job_type>
    <job_listing:job_category>Design</job_listing:job_category>
    <job_listing:salary>€1.100 per month</job_listing:salary>
  </item>
  <item>
    <title>Customer Support Specialist</title>
    <link>https://board.example.com/job/customer-support-specialist/</link>
    <guid isPermaLink="false">sample-106</guid>
    <pubDate>Tue, 15 Dec 2026 01:35:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We make bookkeeping software for cooperatives and charities.</p>
<h3>What you will do</h3>
<ul><li>Answer treasurers' questions by mail and chat</li><li>Keep the help pages true</li></ul>
<h3>What you bring</h3>
<p>Patience, and some bookkeeping.</p>]]></content:encoded>
    <job_listing:company>Osprey Ledger</job_listing:company>
    <job_listing:location>Remote, Americas</job_listing:location>
    <job_listing:job_type>Part Time</job_listing:job_type>
    <job_listing:job_category>Customer Support</job_listing:job_category>
    <job_listing:salary>$24 - $28/hr</job_listing:salary>
  </item>
  <item>
    <title>Projektleiter:in Photovoltaik</title>
    <link>https://board.example.com/job/projektleiter-in-photovoltaik/</link>
    <guid isPermaLink="false">sample-107</guid>
    <pubDate>Mon, 14 Dec 2026 08:22:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We install and look after shared solar roofs.</p>
<h3>What you will do</h3>
<ul><li>Take roof projects from survey to grid connection</li><li>Coordinate three installation crews</li></ul>
<h3>What you bring</h3>
<p>Fluent German and three years of site management.</p>]]></content:encoded>
    <job_listing:company>Kestrel Valley Energy</job_listing:company>
    <job_listing:location>München, Germany</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Management</job_listing:job_category>
    <job_listing:salary>€62.000–74.000 p.a.</job_listing:salary>
  </item>
  <item>
    <title>Spanish Teacher, Evening Classes</title>
    <link>https://board.example.com/job/spanish-teacher-evening-classes/</link>
    <guid isPermaLink="false">sample-108</guid>
    <pubDate>Sun, 13 Dec 2026 15:09:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We teach languages to adults in small live classes.</p>
<h3>What you will do</h3>
<ul><li>Teach groups of six, twice a week</li><li>Give each learner written feedback</li></ul>
<h3>What you bring</h3>
<p>A teaching certificate.</p>]]></content:encoded>
    <job_listing:company>Fernhollow Learning</job_listing:company>
    <job_listing:location>Anywhere</job_listing:location>
    <job_listing:job_type>Part Time</job_listing:job_type>
    <job_listing:job_category>Education</job_listing:job_category>
    <job_listing:salary>€30 per hour</job_listing:salary>
  </item>
  <item>
    <title>Data Scientist, Forecasting</title>
    <link>https://board.example.com/job/data-scientist-forecasting/</link>
    <guid isPermaLink="false">sample-109</guid>
    <pubDate>Sat, 12 Dec 2026 21:56:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We help regional grocers forecast demand and throw away less food.</p>
<h3>What you will do</h3>
<ul><li>Improve forecasts for fresh produce and holidays</li><li>Design experiments with shop managers</li></ul>
<h3>What you bring</h3>
<p>Time-series experience and good SQL.</p>]]></content:encoded>
    <job_listing:company>Larkspur Analytics</job_listing:company>
    <job_listing:location>Amsterdam, Netherlands</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Data Science</job_listing:job_category>
    <job_listing:salary>70k-88k EUR per year</job_listing:salary>
  </item>
  <item>
    <title>Embedded C++ Developer</title>
    <link>https://board.example.com/job/embedded-c-developer/</link>
    <guid isPermaLink="false">sample-110</guid>
    <pubDate>Sat, 12 Dec 2026 04:43:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We build small inspection robots for harbours and offshore wind farms.</p>
<h3>What you will do</h3>
<ul><li>Write motor control and sonar drivers</li><li>Run the hardware test rigs</li></ul>
<h3>What you bring</h3>
<p>Modern C++ on real-time systems.</p>]]></content:encoded>
    <job_listing:company>Tidewater Robotics</job_listing:company>
    <job_listing:location>Bergen, Norway</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Software Engineering</job_listing:job_category>
    <job_listing:salary>NOK 780 000 - 920 000 per year</job_listing:salary>
  </item>
  <item>
    <title>Social Media Manager</title>
    <link>https://board.example.com/job/social-media-manager/</link>
    <guid isPermaLink="false">sample-111</guid>
    <pubDate>Fri, 11 Dec 2026 11:30:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We publish practical books and courses for people who make things.</p>
<h3>What you will do</h3>
<ul><li>Plan each book's launch across our channels</li><li>Film short workshop demonstrations</li></ul>
<h3>What you bring</h3>
<p>Two years of running a brand's accounts.</p>]]></content:encoded>
    <job_listing:company>Quillfeather Press</job_listing:company>
    <job_listing:location>Remote, United States</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Marketing</job_listing:job_category>
    <job_listing:salary>USD 68,000 - 79,000 annually</job_listing:salary>
  </item>
  <item>
    <title>Site Reliability Engineer</title>
    <link>https://board.example.com/job/site-reliability-engineer/</link>
    <guid isPermaLink="false">sample-112</guid>
    <pubDate>Thu, 10 Dec 2026 18:17:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Keep booking available through clinic hours</li><li>Automate failover and rehearse it</li></ul>
<h3>What you bring</h3>
<p>Linux, Terraform and on-call experience.</p>]]></content:encoded>
    <job_listing:company>Northglass Health</job_listing:company>
    <job_listing:location>Remote, Canada</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>DevOps</job_listing:job_category>
    <job_listing:salary>CAD 130k - 155k per year</job_listing:salary>
  </item>
  <item>
    <title>Exhibition Producer</title>
    <link>https://board.example.com/job/exhibition-producer/</link>
    <guid isPermaLink="false">sample-113</guid>
    <pubDate>Thu, 10 Dec 2026 01:04:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We are a design studio that works for museums and public transport.</p>
<h3>What you will do</h3>
<ul><li>Deliver a touring exhibition over nine months</li><li>Manage fabricators, lenders and the budget</li></ul>
<h3>What you bring</h3>
<p>Three exhibitions delivered from start to finish.</p>]]></content:encoded>
    <job_listing:company>Marrow &amp; Finch</job_listing:company>
    <job_listing:location>London, United Kingdom</job_listing:location>
    <job_listing:job_type>Temporary</job_listing:job_type>
    <job_listing:job_category>Management</job_listing:job_category>
    <job_listing:salary>£320 per day</job_listing:salary>
  </item>
  <item>
    <title>Account Executive, Francophone Markets</title>
    <link>https://board.example.com/job/account-executive-francophone-markets/</link>
    <guid isPermaLink="false">sample-114</guid>
    <pubDate>Wed, 09 Dec 2026 07:51:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We make bookkeeping software for cooperatives and charities.</p>
<h3>What you will do</h3>
<ul><li>Win cooperatives in France and Belgium</li><li>Feed what you hear back into the roadmap</li></ul>
<h3>What you bring</h3>
<p>Fluent French and software sales experience.</p>]]></content:encoded>
    <job_listing:company>Osprey Ledger</job_listing:company>
    <job_listing:location>Lyon, France</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Sales</job_listing:job_category>
    <job_listing:salary>Negotiable</job_listing:salary>
  </item>
  <item>
    <title>Community Outreach Volunteer</title>
    <link>https://board.example.com/job/community-outreach-volunteer/</link>
    <guid isPermaLink="false">sample-115</guid>
    <pubDate>Tue, 08 Dec 2026 14:38:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We install and look after shared solar roofs.</p>
<h3>What you will do</h3>
<ul><li>Host one information evening a month</li><li>Help tenants to read their energy bills</li></ul>
<h3>What you bring</h3>
<p>A few spare hours and a liking for people.</p>]]></content:encoded>
    <job_listing:company>Kestrel Valley Energy</job_listing:company>
    <job_listing:location>Freiburg, Germany</job_listing:location>
    <job_listing:job_type>Volunteer</job_listing:job_type>
    <job_listing:job_category>Marketing</job_listing:job_category>
  </item>
  <item>
    <title>Frontend Developer (React)</title>
    <link>https://board.example.com/job/frontend-developer-react/</link>
    <guid isPermaLink="false">sample-116</guid>
    <pubDate>Mon, 07 Dec 2026 21:25:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We teach languages to adults in small live classes.</p>
<h3>What you will do</h3>
<ul><li>Build the live classroom's whiteboard</li><li>Make every screen work with a screen reader</li></ul>
<h3>What you bring</h3>
<p>TypeScript and care for accessibility.</p>]]></content:encoded>
    <job_listing:company>Fernhollow Learning</job_listing:company>
    <job_listing:location>Remote, Latin America</job_listing:location>
    <job_listing:job_type>Contract</job_listing:job_type>
    <job_listing:job_category>Software Engineering</job_listing:job_category>
    <job_listing:salary>USD 4,500 - 6,000 per month</job_listing:salary>
  </item>
  <item>
    <title>Analytics Engineer</title>
    <link>https://board.example.com/job/analytics-engineer/</link>
    <guid isPermaLink="false">sample-117</guid>
    <pubDate>Mon, 07 Dec 2026 04:12:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We help regional grocers forecast demand and throw away less food.</p>
<h3>What you will do</h3>
<ul><li>Model sales and stock data for analysts</li><li>Add tests that catch a late delivery of data</li></ul>
<h3>What you bring</h3>
<p>SQL and a warehouse modelling tool.</p>]]></content:encoded>
    <job_listing:company>Larkspur Analytics</job_listing:company>
    <job_listing:location>Kraków, Poland</job_listing:location>
    <job_listing:job_type>Contract</job_listing:job_type>
    <job_listing:job_category>Data Science</job_listing:job_category>
    <job_listing:salary>22 000 - 27 000 zł per month</job_listing:salary>
  </item>
  <item>
    <title>Head of People</title>
    <link>https://board.example.com/job/head-of-people/</link>
    <guid isPermaLink="false">sample-118</guid>
    <pubDate>Sun, 06 Dec 2026 10:59:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We build small inspection robots for harbours and offshore wind farms.</p>
<h3>What you will do</h3>
<ul><li>Grow the company from 60 to 110 people</li><li>Set up fair pay bands</li></ul>
<h3>What you bring</h3>
<p>Experience of leading HR in an engineering firm.</p>]]></content:encoded>
    <job_listing:company>Tidewater Robotics</job_listing:company>
    <job_listing:location>Aberdeen, United Kingdom (Hybrid)</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Management</job_listing:job_category>
    <job_listing:salary>Up to £85,000 per year</job_listing:salary>
  </item>
  <item>
    <title>Illustrator</title>
    <link>https://board.example.com/job/illustrator/</link>
    <guid isPermaLink="false">sample-119</guid>
    <pubDate>Sat, 05 Dec 2026 17:46:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We publish practical books and courses for people who make things.</p>
<h3>What you will do</h3>
<ul><li>Draw step-by-step figures for a woodworking series</li><li>Keep one style across four books</li></ul>
<h3>What you bring</h3>
<p>Clear line work.</p>]]></content:encoded>
    <job_listing:company>Quillfeather Press</job_listing:company>
    <job_listing:location>Anywhere</job_listing:location>
    <job_listing:job_type>Freelance</job_listing:job_type>
    <job_listing:job_category>Design</job_listing:job_category>
  </item>
  <item>
    <title>Clinical Implementation Lead</title>
    <link>https://board.example.com/job/clinical-implementation-lead/</link>
    <guid isPermaLink="false">sample-120</guid>
    <pubDate>Sat, 05 Dec 2026 00:33:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>Our scheduling tools keep community clinics on time.</p>
<h3>What you will do</h3>
<ul><li>Move clinics from paper diaries to our tools</li><li>Train nurses and practice managers</li></ul>
<h3>What you bring</h3>
<p>A background in practice management.</p>]]></content:encoded>
    <job_listing:company>Northglass Health</job_listing:company>
    <job_listing:location>Melbourne, Australia</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Business</job_listing:job_category>
    <job_listing:salary>A$118,000 - A$132,000 per year</job_listing:salary>
  </item>
  <item>
    <title>Motion Designer</title>
    <link>https://board.example.com/job/motion-designer/</link>
    <guid isPermaLink="false">sample-121</guid>
    <pubDate>Fri, 04 Dec 2026 07:20:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We are a design studio that works for museums and public transport.</p>
<h3>What you will do</h3>
<ul><li>Animate passenger information for station screens</li><li>Build templates that operators can edit</li></ul>
<h3>What you bring</h3>
<p>A reel with typographic work.</p>]]></content:encoded>
    <job_listing:company>Marrow &amp; Finch</job_listing:company>
    <job_listing:location>Remote, Europe</job_listing:location>
    <job_listing:job_type>Contract</job_listing:job_type>
    <job_listing:job_category>Design</job_listing:job_category>
    <job_listing:salary>€400 - €480 per day</job_listing:salary>
  </item>
  <item>
    <title>Financial Controller</title>
    <link>https://board.example.com/job/financial-controller/</link>
    <guid isPermaLink="false">sample-122</guid>
    <pubDate>Thu, 03 Dec 2026 14:07:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We make bookkeeping software for cooperatives and charities.</p>
<h3>What you will do</h3>
<ul><li>Close the books each month</li><li>Lead the annual audit</li></ul>
<h3>What you bring</h3>
<p>An accounting qualification.</p>]]></content:encoded>
    <job_listing:company>Osprey Ledger</job_listing:company>
    <job_listing:location>Dublin, Ireland</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Finance</job_listing:job_category>
    <job_listing:salary>From €78,000 per year</job_listing:salary>
  </item>
  <item>
    <title>Electrician's Apprentice</title>
    <link>https://board.example.com/job/electricians-apprentice/</link>
    <guid isPermaLink="false">sample-123</guid>
    <pubDate>Wed, 02 Dec 2026 20:54:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We install and look after shared solar roofs.</p>
<h3>What you will do</h3>
<ul><li>Learn to wire inverters and meters</li><li>Attend trade school one day a week</li></ul>
<h3>What you bring</h3>
<p>A school leaving certificate.</p>]]></content:encoded>
    <job_listing:company>Kestrel Valley Energy</job_listing:company>
    <job_listing:location>Basel, Switzerland</job_listing:location>
    <job_listing:job_type>Internship</job_listing:job_type>
    <job_listing:job_category>Operations</job_listing:job_category>
    <job_listing:salary>CHF 1'200 per month</job_listing:salary>
  </item>
  <item>
    <title>QA Engineer, Mobile</title>
    <link>https://board.example.com/job/qa-engineer-mobile/</link>
    <guid isPermaLink="false">sample-124</guid>
    <pubDate>Wed, 02 Dec 2026 03:41:00 +0000</pubDate>
    <content:encoded><![CDATA[<p>We teach languages to adults in small live classes.</p>
<h3>What you will do</h3>
<ul><li>Automate tests for Android and iOS</li><li>Check lessons on slow networks</li></ul>
<h3>What you bring</h3>
<p>Three years of mobile testing.</p>]]></content:encoded>
    <job_listing:company>Fernhollow Learning</job_listing:company>
    <job_listing:location>Bengaluru, India</job_listing:location>
    <job_listing:job_type>Full Time</job_listing:job_type>
    <job_listing:job_category>Software Engineering</job_listing:job_category>
    <job_listing:salary>₹18 - 24 LPA</job_listing:salary>
  </item>
</channel>
</rss>
