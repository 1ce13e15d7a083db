import json

from tests.importer.reading.platforms.standins.board import (
    PAGE,
    page,
    stand_in,
    text,
    title,
)


@stand_in("ashby", 1, location="Cambridge", applyLink="https://osprey.example/1/apply", workplace="hybrid")
def ashby(board):
    def row(n):
        place = {"location": "Cambridge", "address": {"postalAddress": {"addressCountry": "Canada"}}}
        links = {"jobUrl": f"https://osprey.example/{n}", "applyUrl": f"https://osprey.example/{n}/apply"}
        job = {"id": n, "title": title(n), "descriptionHtml": text(n), "isListed": bool(n)}
        return job | place | links | {"workplaceType": "Hybrid", "isRemote": True}

    board.list("/posting-api/job-board/osprey", {"jobs": list(map(row, [*board.jobs, 0]))})
    return "/posting-api/job-board/osprey"


@stand_in("greenhouse", 1, salaryMin=20, salaryMax=31.5, salaryCurrency="USD", salaryPeriod="hour")
def greenhouse(board):
    ranges = [(2200, 3150), (2000, 2800)]
    pay = [
        {"min_cents": a, "max_cents": b, "currency_type": "USD", "title": "Hourly rate"} for a, b in ranges
    ]
    jobs = [
        {
            "id": n,
            "title": title(n),
            "absolute_url": f"https://osprey.example/{n}",
            "content": text(n),
            "pay_input_ranges": pay,
        }
        for n in board.jobs
    ]
    asks_for_all = lambda request: request.query == {"content": "true", "pay_transparency": "true"}  # noqa: E731
    board.list("/v1/boards/osprey/jobs", {"jobs": jobs, "meta": {"total": board.size}}, when=asks_for_all)
    return "/v1/boards/osprey/jobs?content=true"


@stand_in("lever", 1, location="Cambridge", workplace="onsite")
def lever(board):
    place = {"categories": {"location": "Cambridge"}, "country": "CA", "workplaceType": "onsite"}
    jobs = [
        {
            "id": n,
            "text": title(n),
            "hostedUrl": f"https://osprey.example/{n}",
            "description": text(n),
            **place,
        }
        for n in board.jobs
    ]
    board.list("/v0/postings/osprey", jobs)
    return "/v0/postings/osprey?mode=json"


@stand_in("personio", 1, tags=["bread", "cake"])
def personio(board):
    positions = "".join(
        f"<position><id>{n}</id><name>{title(n)}</name><keywords>bread,cake</keywords><jobDescriptions><jobDescription>"
        f"<value><![CDATA[{text(n)}]]></value></jobDescription></jobDescriptions></position>"
        for n in board.jobs
    )
    board.list("/xml", f"<workzag-jobs>{positions}</workzag-jobs>")
    return "/"


@stand_in("recruitee", 1, location="Remote job; Ghent, Belgium", workplace="remote", postalCode="9000")
def recruitee(board):
    place = {
        "location": "Remote job",
        "city": "Ghent",
        "country": "Belgium",
        "postal_code": "9000",
        "remote": True,
    }
    place["locations"] = [{"city": "Ghent", "country": "Belgium"}]
    offers = [
        {
            "id": n,
            "title": title(n),
            "careers_url": f"https://osprey.example/o/{n}",
            "description": text(n),
            **place,
        }
        for n in board.jobs
    ]
    board.list("/api/offers/", {"offers": offers})
    return "/"


@stand_in(
    "smartrecruiters",
    3,
    link="https://jobs.smartrecruiters.com/Osprey/1",
    workplace="hybrid",
    salaryMin=30000,
)
def smartrecruiters(board):
    def row(n):
        job = {
            "id": str(n),
            "name": title(n),
            "releasedDate": "2026-03-04T09:00:00Z",
            "company": {"identifier": "Osprey"},
        }
        return job | {"location": {"city": "Leeds", "country": "gb", "remote": False, "hybrid": True}}

    def postings(request):
        offset = int(request.query.get("offset", 0))
        return {"offset": offset, "totalFound": board.size, "content": list(map(row, board.after(offset)))}

    def job(n):
        pay = {"min": 30000, "currency": "GBP", "period": "YEARLY"}
        return row(n) | {"jobAd": {"sections": {"jobDescription": {"text": text(n)}}}, "compensation": pay}

    board.list("/v1/companies/Osprey/postings", postings)
    board.detail("/v1/companies/Osprey/postings/{}", job)
    return "/Osprey"


@stand_in("teamtailor", 3, company="Osprey", workplace="remote")
def teamtailor(board):
    def feed(request):
        items = "".join(
            f"<item><title>{title(n)}</title><guid>{n}</guid><description><![CDATA[{text(n)}]]></description>"
            "<remoteStatus>fully</remoteStatus></item>"
            for n in board.after(request.query.get("offset", 0))
        )
        return f'<rss xmlns:tt="https://teamtailor.com/locations"><channel><title>Osprey</title>{items}</channel></rss>'

    board.list("/jobs.rss", feed)
    return f"/jobs.rss?per_page={PAGE}"


@stand_in("workable", 1, company="Osprey", location="Leeds, United Kingdom; York, United Kingdom")
def workable(board):
    jobs = [
        {
            "shortcode": f"S{n}",
            "title": title(n),
            "description": text(n),
            "city": city,
            "country": "United Kingdom",
        }
        for city in ("Leeds", "York")
        for n in board.jobs
    ]
    board.list("/api/v1/widget/accounts/osprey", {"name": "Osprey", "jobs": jobs})
    return "/api/v1/widget/accounts/osprey?details=true"


@stand_in("workable", 3, location="Leeds, United Kingdom", salaryMax=35000, salaryCurrency="GBP")
def workable_account(board):
    def row(n, state="published"):
        pay = {"salary_from": 30000, "salary_to": 35000, "salary_currency": "gbp"}
        job = {"shortcode": f"S{n}", "title": title(n), "state": state, "description": text(n), "salary": pay}
        return job | {"location": {"city": "Leeds", "country": "United Kingdom"}}

    def jobs(request):
        done = int(request.query.get("since_id", 0)) + PAGE
        # The link names another host, to which nothing may be sent.
        paging = (
            {"next": f"http://127.0.0.1:1/spi/v3/accounts/osprey/jobs?since_id={done}"}
            if done < board.size
            else {}
        )
        return {"jobs": [*map(row, board.after(done - PAGE)), row(done + 100, "draft")], "paging": paging}

    board.list("/spi/v3/jobs", jobs)
    return "/spi/v3/jobs"


@stand_in("comeet", 2, sourceId="A1.001", company="Osprey", location="Haifa, IL", workplace="hybrid")
def comeet(board):
    def row(n):
        job = {"uid": f"A1.00{n}", "name": title(n), "company_name": "Osprey", "is_internal": not n}
        details = [{"name": "Description", "value": text(n)}, {"name": "Requirements", "value": None}]
        return job | {
            "location": {"city": "Haifa", "country": "IL"},
            "workplace_type": "Hybrid",
            "details": details,
        }

    company = json.dumps({"company_uid": "B2.003", "token": "t1"})
    board.list("/jobs/osprey/B2.003", page(f"<script>COMPANY_DATA = {company};</script>"))
    has_token = lambda request: request.query == {"token": "t1", "details": "true"}  # noqa: E731
    board.list("/careers-api/2.0/company/B2.003/positions", list(map(row, [*board.jobs, 0])), when=has_token)
    return "/jobs/osprey/B2.003"


@stand_in("gem", 1, location="Dayton, OH", workplace="onsite")
def gem(board):
    place = {"location": {"name": ""}, "offices": [{"name": "Dayton, OH"}], "location_type": "in_office"}
    jobs = [
        {
            "id": n,
            "title": title(n),
            "absolute_url": f"https://osprey.example/{n}",
            "content": text(n),
            **place,
        }
        for n in board.jobs
    ]
    board.list("/job_board/v0/osprey/job_posts/", jobs)
    return "/osprey"


@stand_in("pinpoint", 1, link="{site}/postings/1", location="Leeds, Yorkshire", salary=None, salaryMin=None)
def pinpoint(board):
    hidden_pay = {"compensation": "£30,000", "compensation_minimum": 30000, "compensation_visible": False}
    place = {"location": {"name": "Head Office", "city": "Leeds", "province": "Yorkshire"}}
    jobs = [
        {"id": n, "title": title(n), "path": f"/postings/{n}", "description": text(n), **place, **hidden_pay}
        for n in board.jobs
    ]
    board.list("/postings.json", {"data": jobs})
    return "/"
