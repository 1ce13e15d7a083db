from base64 import b64encode

from tests.importer.reading.platforms.standins.board import (
    PAGE,
    body,
    stand_in,
    text,
    title,
)


def _himalayas(n):
    job = {
        "guid": f"https://osprey.example/{n}",
        "title": title(n),
        "description": text(n),
        "minSalary": 9000,
    }
    return job | {
        "applicationLink": job["guid"],
        "companyName": "Osprey",
        "currency": "USD",
        "seniority": ["Senior"],
    }


@stand_in("himalayas", 3, salaryPeriod="year", seniority="senior")
def himalayas(board):
    def jobs(request):
        done = int(request.query.get("cursor", "c0")[1:]) + PAGE
        cursor = f"c{done}" if done < board.size else None
        return {
            "offset": 0,
            "totalCount": 900,
            "nextCursor": cursor,
            "jobs": list(map(_himalayas, board.after(done - PAGE))),
        }

    board.list("/jobs/api", jobs, when=lambda request: "offset" not in request.query)
    return "/jobs/api"


@stand_in("himalayas", 3, company="Osprey")
def himalayas_search(board):
    def jobs(request):
        number = int(request.query.get("page", 1))
        paging = {"offset": (number - 1) * PAGE, "limit": PAGE, "totalCount": board.size}
        return paging | {"jobs": list(map(_himalayas, board.page(number)))}

    board.list("/jobs/api/search", jobs)
    return "/jobs/api/search?q=baker"


@stand_in("jobicy", 3, companyLogo="https://osprey.example/logo.png")
def jobicy(board):
    def jobs(request):
        done = int(request.query.get("cursor", 0)) + PAGE
        shared = {"jobGeo": "Canada", "companyLogo": "https://osprey.example/logo.png"}
        rows = [
            {"id": n, "jobTitle": title(n), "jobDescription": text(n), **shared}
            for n in board.after(done - PAGE)
        ]
        return {"jobCount": len(rows), "jobs": rows, "nextCursor": done if done < board.size else None}

    board.list("/api/v2/remote-jobs", jobs)
    return "/api/v2/remote-jobs"


@stand_in("remoteok", 1, description=f"{text(1)}<p>São Paulo</p>", tags=["bread"])
def remoteok(board):
    twice = "<p>São Paulo</p>".encode().decode("latin-1")
    jobs = [
        {"id": n, "position": title(n), "description": text(n) + twice, "tags": ["bread"]} for n in board.jobs
    ]
    board.list("/api", [{"legal": "Link back."}, *jobs])
    return "/api"


@stand_in("remotive", 1, tags=["bread", "cake"])
def remotive(board):
    shared = {"candidate_required_location": "Canada", "tags": ["bread", "cake"]}
    jobs = [{"id": n, "title": title(n), "description": text(n), **shared} for n in board.jobs]
    board.list("/api/remote-jobs", {"job-count": len(jobs), "total-job-count": board.size, "jobs": jobs})
    return "/api/remote-jobs"


@stand_in(
    "adzuna",
    3,
    company="Osprey",
    location="Leeds, West Yorkshire, Yorkshire, UK",
    salaryMin=30000,
    salaryCurrency="GBP",
)
def adzuna(board):
    def row(n):
        place = {
            "display_name": "Leeds, West Yorkshire",
            "area": ["UK", "Yorkshire", "West Yorkshire", "Leeds"],
        }
        job = {
            "id": n,
            "title": title(n),
            "description": text(n),
            "redirect_url": f"https://osprey.example/{n}",
        }
        pay = {"salary_min": 30000, "salary_is_predicted": "0" if n == 1 else "1"}
        return job | pay | {"company": {"display_name": "Osprey"}, "location": place}

    for number in range(1, board.pages + 2):
        results = {"count": board.size, "results": list(map(row, board.page(number)))}
        board.list(
            f"/v1/api/jobs/gb/search/{number}", results, when=lambda r: r.query["app_key"] == "k3y0k3y0k3y0"
        )
    return "/v1/api/jobs/gb/search?app_id=i1&app_key=k3y0k3y0k3y0&what=baker"


@stand_in("arbeitnow", 3, sourceId="baker-1", jobType=None, remote=True)
def arbeitnow(board):
    def jobs(request):
        number = int(request.query.get("page", 1))
        shared = {"company_name": "Osprey", "job_types": ["berufserfahren"], "remote": True}
        rows = [
            {"slug": f"baker-{n}", "title": title(n), "description": text(n), **shared}
            for n in board.page(number)
        ]
        return {"data": rows, "links": {"next": f"?page={number + 1}" if number < board.pages else None}}

    board.list("/api/job-board-api", jobs, when=lambda request: request.query["visa_sponsorship"] == "true")
    return "/api/job-board-api?visa_sponsorship=true"


@stand_in(
    "bundesagentur",
    3,
    link="https://www.arbeitsagentur.de/jobsuche/jobdetail/100-1-S",
    location="Bonn, Germany",
    jobType="Part-time",
    salaryMin=15.5,
    salaryPeriod="hour",
)
def bundesagentur(board):
    def row(n):
        pay = {"verguetungsangabe": "STUNDENLOHN", "festgehalt": 15.5, "arbeitszeitTeilzeitAbend": True}
        place = {"stellenlokationen": [{"adresse": {"ort": "Bonn", "land": "DEUTSCHLAND"}}]}
        return {"referenznummer": f"100-{n}-S", "stellenangebotsTitel": title(n), **pay, **place}

    def search(request):
        rows = list(map(row, board.page(request.query["page"])))
        return {"maxErgebnisse": board.size} | ({"ergebnisliste": rows} if rows else {})

    def has_key(request):
        return request.headers["X-API-Key"] == "jobboerse-jobsuche"

    service = "/jobboerse/jobsuche-service/pc"
    board.list(f"{service}/v6/jobs", search, when=has_key)
    for n in board.jobs:
        code = b64encode(f"100-{n}-S".encode()).decode()
        detail = row(n) | {"stellenangebotsBeschreibung": text(n)}
        board.detail(f"{service}/v4/jobdetails/{code}", lambda _, detail=detail: detail, has_key)
    return f"{service}/v6/jobs?was=Baker"


@stand_in("jobtech", 3, company="Osprey AB", location="Lund, Sweden", jobType="Full-time")
def jobtech(board):
    def search(request):
        shared = {"employer": {"name": "Osprey AB"}, "working_hours_type": {"label": "Heltid"}}
        shared["workplace_address"] = {"municipality": "Lund", "country": "Sverige"}
        jobs = board.after(request.query.get("offset", 0))
        hits = [
            {"id": n, "headline": title(n), "description": {"text": f"Bake loaf {n}."}, **shared}
            for n in jobs
        ]
        return {"total": {"value": board.size}, "hits": hits}

    board.list("/search", search)
    return "/search?q=baker"


@stand_in("jooble", 3, sourceId=str(-(2**62) - 1), link="https://jooble.org/desc/1")
def jooble(board):
    def search(request):
        jobs = [
            {
                "id": -(2**62) - n,
                "title": title(n),
                "snippet": text(n),
                "link": f"https://jooble.org/desc/{n}?pos={n}",
            }
            for n in board.page(body(request)["page"])
        ]
        return {"totalCount": board.size, "jobs": jobs}

    board.list("/api/k3y", search, "POST", lambda request: body(request)["keywords"] == "head baker")
    return "/api/k3y?keywords=head+baker"


@stand_in("reed", 3, postedDate="2026-03-04T00:00:00Z", salaryMin=150, salaryPeriod="day", jobType="Contract")
def reed(board):
    def row(n):
        return {
            "jobId": n,
            "employerId": 9,
            "jobTitle": title(n),
            "date": "04/03/2026",
            "minimumSalary": 150.0,
        }

    def search(request):
        rows = list(map(row, board.after(request.query.get("resultsToSkip", 0))))
        return {"results": rows, "totalResults": board.size}

    board.list("/api/1.0/search", search)
    board.detail(
        "/api/1.0/jobs/{}",
        lambda n: row(n) | {"jobDescription": text(n), "salaryType": "per day", "contractType": "Contract"},
    )
    return "/api/1.0/search?keywords=baker"


@stand_in("themuse", 3, company="Osprey", location="Dayton, OH; Akron, OH", seniority="mid")
def themuse(board):
    def search(request):
        shared = {"company": {"name": "Osprey"}, "locations": [{"name": "Dayton, OH"}, {"name": "Akron, OH"}]}
        shared |= {"levels": [{"name": "Mid Level"}], "refs": {}}
        jobs = board.page(int(request.query["page"]) + 1)
        return {
            "page_count": board.pages,
            "results": [{"id": n, "name": title(n), "contents": text(n), **shared} for n in jobs],
        }

    board.list("/api/public/jobs", search, when=lambda request: "category=A&category=B" in request.target)
    return "/api/public/jobs?category=A&category=B"


@stand_in(
    "usajobs",
    3,
    link="https://osprey.example/job/1",
    salaryMin=21.5,
    salaryPeriod="hour",
    expiresAt="2099-03-04T23:59:59Z",
)
def usajobs(board):
    def row(n):
        job = {"PositionTitle": title(n), "PositionURI": f"https://osprey.example:443/job/{n}"}
        job["PositionRemuneration"] = [
            {"MinimumRange": "21.5", "MaximumRange": "28", "RateIntervalCode": "PH"}
        ]
        job |= {
            "ApplicationCloseDate": "2099-03-04T23:59:59.9970",
            "UserArea": {"Details": {"MajorDuties": [f"Bake loaf {n}."]}},
        }
        return {"MatchedObjectId": str(n), "MatchedObjectDescriptor": job}

    def search(request):
        items = list(map(row, board.page(request.query.get("Page", 1))))
        return {"SearchResult": {"SearchResultCountAll": board.size, "SearchResultItems": items}}

    board.list("/api/search", search)
    return "/api/search?Keyword=baker"
