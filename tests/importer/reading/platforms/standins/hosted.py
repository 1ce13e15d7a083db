import json

from tests.importer.reading.platforms.standins.board import (
    body,
    json_ld,
    page,
    posting,
    stand_in,
    text,
    title,
)


@stand_in(
    "bamboohr",
    1,
    link="{site}/careers/1",
    location="Guelph, Ontario, Canada",
    remote=True,
    salaryMin=24,
    seniority="entry",
)
def bamboohr(board):
    def row(n):
        place = {"city": "Guelph", "province": "Ontario", "country": "Canada"}
        return {
            "jobOpeningName": title(n),
            "location": {"city": None},
            "atsLocation": place,
            "locationType": "1",
        }

    def job(n):
        terms = {"description": text(n), "compensation": "$24 an hour", "minimumExperience": "Entry-level"}
        return {"result": {"jobOpening": row(n) | terms}}

    board.list(
        "/careers/list",
        {"meta": {"totalCount": board.size}, "result": [row(n) | {"id": str(n)} for n in board.jobs]},
    )
    board.detail("/careers/{}/detail", job)
    return "/careers"


@stand_in(
    "breezy", 1, company="Osprey", location="Leeds, GB; York, GB", workplace="hybrid", jobType="Full-time"
)
def breezy(board):
    hybrid = {"is_remote": True, "remote_details": {"value": "hybrid"}, "country": {"id": "GB"}}
    shared = {"company": {"name": "Osprey"}, "type": {"id": "fullTime", "name": "Full-Time"}}
    shared["locations"] = [{"name": "Leeds, GB", **hybrid}, {"name": "York, GB", **hybrid}]
    jobs = [
        {"id": n, "friendly_id": f"{n}-baker", "name": title(n), "description": text(n), **shared}
        for n in board.jobs
    ]
    board.list("/json", jobs, when=lambda request: request.query["verbose"] == "true")
    return "/"


@stand_in("homerun", 1, sourceId="job_1", company="Osprey", location="Utrecht", category="Ovens", salary=None)
def homerun(board):
    entries = "".join(
        f'<entry><id>job_{n}</id><title>{title(n)}</title><link href="https://osprey.example/{n}"/>'
        f"<content>A summary.</content><description><![CDATA[{text(n)}]]></description>"
        "<department><name>Ovens</name></department><location><name>Utrecht</name></location>"
        "<salary_indication>N/A</salary_indication></entry>"
        for n in board.jobs
    )
    board.list("/osprey", f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Osprey</title>{entries}</feed>')
    return "/osprey"


@stand_in("jazzhr", 1, sourceId="AbCdEfGhI1", company="Osprey", location="Dayton, OH", category="Ovens")
def jazzhr(board):
    rows = "".join(
        f'<li class="list-group-item"><a href="https://osprey.example/apply/AbCdEfGhI{n}/Baker">{title(n)}</a><ul>'
        '<li><i class="fa fa-map-marker"></i>Dayton, OH</li><li><i class="fa fa-sitemap"></i>Ovens</li></ul></li>'
        for n in board.jobs
    )
    shown = f"<ul>{rows}</ul>" if rows else "<h2>There are no open positions at this time.</h2>"
    board.list("/apply", page(shown, "<title>Osprey - Career Page</title>"))
    # Only some jobs have JSON-LD.
    board.detail(
        "/apply/AbCdEfGhI{}/Baker",
        lambda n: page(json_ld(n) if n % 2 else f'<div id="job-description">{text(n)}</div>'),
    )
    return "/"


@stand_in("jazzhr", 1, company="Osprey", location="Dayton, OH", postedDate="2026-03-04T00:00:00Z")
def jazzhr_xml(board):
    jobs = "".join(
        f"<job><id>job_20260304090000_A{n}</id><status>Open</status><title>{title(n)}</title><city>Dayton</city>"
        f"<state>OH</state><description><![CDATA[{text(n)}]]></description></job>"
        for n in board.jobs
    )
    closed = "<job><id>job_1</id><status>Closed</status><title>Miller</title></job>"
    board.list(
        "/feeds/export/jobs/osprey",
        f"<jobs><publisher>JazzHR</publisher><company>Osprey</company>{jobs}{closed}</jobs>",
    )
    return "/feeds/export/jobs/osprey"


@stand_in("jobvite", 3, sourceId="oB1", link="{site}/osprey/job/oB1", location="Dayton, Ohio")
def jobvite(board):
    def search(request):
        number = int(request.query.get("p", 0)) + 1
        rows = "".join(
            f'<tr><td class="jv-job-list-name"><a href="/osprey/job/oB{n}">{title(n)}</a></td>'
            '<td class="jv-job-list-location"> Dayton,\n Ohio </td></tr>'
            for n in board.page(number)
        )
        more = f'<a class="jv-pagination-next" href="/osprey/search/?p={number}">Next</a>' * (
            number < board.pages
        )
        table = f'<table class="jv-job-list">{rows}</table><p class="jv-pagination-text">1-2 of {board.size}</p>{more}'
        return page(f'<div class="jv-page-body">{table if rows else "No results found."}</div>')

    board.list("/osprey/search", search)
    board.detail(
        "/osprey/job/oB{}",
        lambda n: page(json_ld(n) if n % 2 else f'<div class="jv-job-detail-description">{text(n)}</div>'),
    )
    return "/osprey/jobs"


@stand_in("jobvite", 1, link="https://osprey.example/1", postedDate="2026-03-04T00:00:00Z")
def jobvite_xml(board):
    jobs = "".join(
        f"<job><id>oB{n}</id><title>{title(n)}</title><date>3/4/2026</date>"
        f"<detail-url>https://osprey.example/{n}</detail-url><description><![CDATA[{text(n)}]]></description></job>"
        for n in board.jobs
    )
    board.list("/CompanyJobs/Xml.aspx", f"<result>{jobs}</result>")
    return "/CompanyJobs/Xml.aspx?c=a1"


@stand_in(
    "join",
    4,
    link="{site}/companies/osprey/71-baker",
    company="Osprey",
    location="Bonn, Germany",
    jobType="Full-time",
)
def join(board):
    def row(n):
        place = {"city": {"cityName": "Bonn", "countryName": "Germany"}, "workplaceType": "ONSITE"}
        return {
            "id": n,
            "idParam": f"7{n}-baker",
            "title": title(n),
            "employmentType": {"name": "Employee"},
            **place,
        }

    def with_state(state, head=""):
        data = json.dumps({"props": {"pageProps": {"initialState": state}}})
        return page(f'<script id="__NEXT_DATA__" type="application/json">{data}</script>', head)

    def search(request):
        paging = {"pageCount": board.pages, "rowCount": board.size}
        return {
            "data": {
                "publicJobs": {
                    "items": list(map(row, board.page(body(request)["variables"]["page"]))),
                    "pageInfo": paging,
                }
            }
        }

    first = {
        "items": list(map(row, board.page(1))),
        "pagination": {"pageCount": board.pages, "total": board.size},
    }
    board.list(
        "/companies/osprey", with_state({"job": None, "jobs": first, "company": {"id": 9, "name": "Osprey"}})
    )
    board.list(
        "/candidate-api/graphql", search, "POST", lambda request: body(request)["variables"]["companyId"] == 9
    )
    board.detail(
        "/companies/osprey/7{}-baker",
        lambda n: with_state({"job": row(n)}, json_ld(n, employmentType="FULL_TIME")),
    )
    return "/companies/osprey"


@stand_in(
    "rippling",
    1,
    location="Leeds; York",
    company="Osprey",
    jobType="Part-time",
    salaryMin=30000,
    salaryMax=45000,
)
def rippling(board):
    def job(n):
        bands = [(32000, 45000, "GBP"), (30000, 40000, "GBP"), (900000, 990000, "INR")]
        pay = [{"rangeStart": a, "rangeEnd": b, "currency": c, "frequency": "YEAR"} for a, b, c in bands]
        terms = {
            "employmentType": {"label": "HOURLY_PT", "id": "Crew"},
            "payRangeDetails": pay,
            "companyName": "Osprey",
        }
        return {
            "uuid": f"u{n}",
            "name": title(n),
            "description": {"role": text(n)},
            "workLocations": [],
            **terms,
        }

    rows = [
        {"uuid": f"u{n}", "name": title(n), "workLocation": {"label": place}}
        for place in ("Leeds", "York")
        for n in board.jobs
    ]
    board.list("/platform/api/ats/v1/board/osprey/jobs", rows)
    board.detail("/platform/api/ats/v1/board/osprey/jobs/u{}", job)
    return "/osprey/jobs"


@stand_in("softgarden", 1, sourceId="1", location="Bonn, Deutschland", postalCode=None)
def softgarden(board):
    address = {
        "addressLocality": "Bonn",
        "addressRegion": "_",
        "postalCode": "-",
        "addressCountry": "Deutschland",
    }
    items = [
        {"item": posting(n, identifier={"value": n}, jobLocation={"address": address})} for n in board.jobs
    ]
    board.list(
        "/jobs.feed.json", {"@type": "DataFeed", "numberOfItems": board.size, "dataFeedElement": items}
    )
    return "/"


@stand_in("zoho", 1, company="Osprey", category="Food", location="Pune, India", description=text(1))
def zoho(board):
    items = "".join(
        f'<item><title>{title(n)}</title><guid isPermaLink="false">{n}</guid><description><![CDATA[Category: Food <br>'
        f"<br>Location: Pune, India <br><br>{text(n)}<br>"
        "<a href='https://osprey.example'>Details</a> ]]></description></item>"
        for n in board.jobs
    )
    channel = "<title>Osprey - Careers</title><link>https://osprey.zohorecruit.eu/jobs/Careers/rss</link>"
    board.list("/jobs/Careers/rss", f"<rss><channel>{channel}{items}</channel></rss>")
    return "/jobs/Careers"
