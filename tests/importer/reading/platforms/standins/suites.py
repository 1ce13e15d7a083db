import json
import re
from urllib.parse import quote

from tests.feedserver import Reply
from tests.importer.reading.platforms.standins.board import (
    PAGE,
    body,
    json_ld,
    page,
    stand_in,
    text,
    title,
)


@stand_in(
    "workday",
    3,
    sourceId="R1",
    link="{site}/Careers/job/Leeds/Baker_R1",
    location="Leeds; York",
    company="Osprey Ltd",
    jobType="Part-time",
    remote=False,
    postedDate="2026-03-04T00:00:00Z",
)
def workday(board):
    def search(request):
        offset = body(request)["offset"]
        # Only the first page has the total, and a page past the end is the first again.
        jobs = board.after(offset if offset < board.size else 0)
        rows = [
            {"title": title(n), "externalPath": f"/job/Leeds/Baker_R{n}", "locationsText": "2 Locations"}
            for n in jobs
        ]
        return {"total": 0 if offset else board.size, "jobPostings": rows}

    def job(n):
        info = {"title": title(n), "jobDescription": text(n), "timeType": "Part time", "remoteType": "Hybrid"}
        info |= {"location": "Leeds", "additionalLocations": ["York"], "startDate": "2026-03-04"}
        return {"jobPostingInfo": info, "hiringOrganization": {"name": "Osprey Ltd"}}

    board.list("/wday/cxs/osprey/Careers/jobs", search, "POST", lambda request: body(request)["limit"] <= 20)
    board.detail("/wday/cxs/osprey/Careers/job/Leeds/Baker_R{}", job)
    return "/wday/cxs/osprey/Careers/jobs"


@stand_in(
    "oracle",
    4,
    link="{site}/hcmUI/CandidateExperience/en/sites/Bakery/job/1",
    remote=True,
    location="Leeds, United Kingdom; York, United Kingdom",
    postedDate="2026-03-04T09:00:00Z",
)
def oracle(board):
    def row(n):
        places = {
            "PrimaryLocation": "Leeds, United Kingdom",
            "secondaryLocations": [{"Name": "York, United Kingdom"}],
        }
        return {"Id": str(n), "Title": title(n), "WorkplaceTypeCode": "ORA_REMOTE", **places}

    def search(request):
        offset = re.search(r"offset=(\d+)", request.query["finder"])[1]
        return {
            "items": [{"TotalJobsCount": board.size, "requisitionList": list(map(row, board.after(offset)))}]
        }

    def job(n):
        return {
            "items": [
                row(n)
                | {"ExternalDescriptionStr": text(n), "ExternalPostedStartDate": "2026-03-04T09:00:00Z"}
            ]
        }

    site, api = (
        "/hcmUI/CandidateExperience/en/sites/Bakery",
        "/hcmRestApi/resources/latest/recruitingCEJobRequisition",
    )
    board.list(site, page("", '<base href="/" data-sitenumber="CX_7">'))
    board.list(f"{api}s", search, when=lambda request: "findReqs;siteNumber=CX_7," in request.query["finder"])
    board.detail(api + "Details?expand=all&onlyData=true&finder=ById;Id=%22{}%22,siteNumber=CX_7", job)
    return site


@stand_in(
    "successfactors",
    3,
    sourceId="1",
    link="{site}/job/Baker/1/",
    location="Leeds, GB; York, GB",
    category="Ovens",
)
def successfactors(board):
    def search(request):
        jobs = board.after(request.query.get("startrow", 0))
        rows = "".join(
            f'<tr class="data-row"><td><a class="jobTitle-link" href="/job/Baker/{n}/">{title(n)}</a></td>'
            '<td><span class="jobLocation">Leeds, GB <small>+1 more…</small></span></td></tr>'
            for n in jobs
        )
        label = f'<span class="paginationLabel">Results <b>1 – 2</b> of <b>{board.size:,}</b></span>'
        return page(
            f"{label}<table>{rows}</table>"
            if jobs
            else '<input class="keywordsearch-q"><div id="noresults"></div>'
        )

    def job(n):
        return page(
            f'<div itemscope itemtype="http://schema.org/JobPosting"><h1 itemprop="title">{title(n)}</h1>'
            '<span data-careersite-propertyid="department">Ovens</span>'
            '<span class="jobGeoLocation">Leeds, GB</span><span class="jobGeoLocation">York, GB</span>'
            f'<div itemprop="description">{text(n)}</div></div>'
        )

    board.list("/search/", search)
    board.detail("/job/Baker/{}/", job)
    return "/"


@stand_in(
    "successfactors",
    1,
    location="Leeds, United Kingdom",
    remote=False,
    link="{site}/career?company=osprey&career_ns=job_listing&career_job_req_id=1",
)
def successfactors_xml(board):
    labelled = {"City": "Leeds", "Country": "United Kingdom", "Work Location": "Hybrid"}
    filters = "".join(f"<filter1><label>{k}</label><value>{v}</value></filter1>" for k, v in labelled.items())
    jobs = "".join(
        f"<Job><JobTitle>{title(n)}</JobTitle><Job-Description><![CDATA[{text(n)}]]></Job-Description>"
        f"<ReqId>{n}</ReqId><>77</>{filters}</Job>"
        for n in board.jobs
    )
    board.list("/career", f"<Job-Listing>{jobs}</Job-Listing>", when=lambda r: r.query["resultType"] == "XML")
    return "/career?company=osprey"


@stand_in(
    "taleo",
    4,
    sourceId="B1",
    link="{site}/careersection/ex/jobdetail.ftl?job=B1&lang=en",
    category="Baker's",
    location="GB-ENG-Leeds",
    postedDate="2026-03-04T00:00:00Z",
    jobType="Full-time",
)
def taleo(board):
    def search(request):
        columns = {
            n: ["Mar 4, 2026", '["GB-ENG-Leeds"]', title(n)] for n in board.page(body(request)["pageNo"])
        }
        rows = [
            {"contestNo": f"B{n}", "column": cells, "linkedColumn": 2, "locationsColumns": [1]}
            for n, cells in columns.items()
        ]
        return {"requisitionList": rows, "pagingData": {"pageSize": PAGE, "totalCount": board.size}}

    def job(n):
        rich = "!*!" + quote(text(n))
        fields = [("title", title(n)), ("description", rich), ("description", rich), ("jobfield", "Baker's")]
        labels = [f"reqlistitem.{name}" for name, _ in [*fields, ("G12", "")]]
        values = ",".join("'" + value.replace("'", "\\'") + "'" for _, value in [*fields, ("", "Full-time")])
        return page(
            f"<script>var ftl = {{descRequisition: {{_size: 1, _hlid: {labels}}}}};"
            f"api.fillList('requisitionDescriptionInterface', 'descRequisition', [{values}]);</script>"
        )

    def has_session(request):
        return (
            request.query["portal"] == "42"
            and request.headers["Cookie"] == "session=1"
            and request.headers["tz"]
        )

    def section(request):
        board.lists.append(page("<script>var settings = {portalNo: '42'};</script>"))
        return Reply(board.lists[-1], headers={"Set-Cookie": "session=1; Path=/"})

    board.list("/careersection/ex/jobsearch.ftl", section)
    board.list("/careersection/rest/jobboard/searchjobs", search, "POST", has_session)
    board.detail("/careersection/ex/jobdetail.ftl?job=B{}&lang=en", job)
    return "/careersection/ex/jobsearch.ftl"


@stand_in(
    "icims",
    3,
    sourceId="1",
    link="https://osprey.example/jobs/1/baker/job",
    location="US-OH-Dayton; US-OH-Akron",
    postedDate="2026-03-04T00:00:00Z",
    salaryMin=20,
    salaryCurrency="USD",
)
def icims(board):
    def search(request):
        number = int(request.query["pr"]) + 1
        rows = "".join(
            '<div class="row"><span class="field-label">Job Locations</span><span>US-OH-Dayton | US-OH-Akron</span>'
            '<span class="field-label">Posted Date</span><span title="3/4/2026 9:00 AM">2 days ago</span>'
            f'<a href="https://osprey.example/jobs/{n}/baker/job?in_iframe=1"><span>Title</span><h3>{title(n)}</h3></a></div>'
            for n in board.page(number)
        )
        heading = f'<h2 class="iCIMS_SubHeader_Jobs">Page {number} of {board.pages}</h2>'
        return page(
            f'<div class="iCIMS_ListingsPage">{heading}<div class="iCIMS_JobsTable">{rows}</div></div>'
        )

    def job(n):
        pay = "<dl><dt>Salary Range</dt><dd>USD $20.00 - USD $25.00 /Hr.</dd></dl>"
        return page(
            f'<div class="iCIMS_JobContent">{pay}</div>', json_ld(n, salaryCurrency="USD $20.00 - USD $25.00")
        )

    board.list("/jobs/search", search, when=lambda request: request.query["in_iframe"] == "1")
    board.detail("/jobs/{}/baker/job?in_iframe=1", job)
    return "/jobs/intro"


@stand_in(
    "icims-jibe",
    3,
    link="{site}/jobs/1",
    location="Dayton, Ohio, United States",
    salaryMin=18.5,
    salaryPeriod="hour",
)
def icims_jibe(board):
    def row(n):
        pay = {"salary_min_value": 18.5, "salary_max_value": 0, "salary_frequency": "HOURLY"}
        place = {"city": "Dayton", "state": "Ohio", "country": "United States"}
        return {"data": {"slug": str(n), "title": title(n), "description": text(n), **pay, **place}}

    board.list(
        "/api/jobs", lambda r: {"jobs": list(map(row, board.page(r.query["page"]))), "totalCount": board.size}
    )
    return "/careers-home/jobs"


@stand_in(
    "ukg",
    3,
    link="{site}/OSP1/JobBoard/b1/OpportunityDetail?opportunityId=o1",
    remote=True,
    location="Dayton, Ohio, United States",
    jobType="Part-time",
    salaryMax=52000,
)
def ukg(board):
    def row(n):
        address = {"City": "Dayton", "State": {"Name": "Ohio"}, "Country": {"Name": "United States"}}
        return {
            "Id": f"o{n}",
            "Title": title(n),
            "FullTime": False,
            "JobLocationType": 2,
            "Locations": [{"Address": address}],
        }

    def search(request):
        jobs = board.after(body(request)["opportunitySearch"]["Skip"])
        return {"opportunities": list(map(row, jobs)), "totalCount": board.size}

    def job(n):
        pay = {"PayRangeVisible": True, "PayRange": {"PayRangeMinimum": 41000, "PayRangeMaximum": 52000}}
        data = json.dumps(row(n) | pay | {"Description": text(n)})
        return page(f"<script>var job = new US.Opportunity.CandidateOpportunityDetail({data});</script>")

    board.list("/OSP1/JobBoard/b1/JobBoardView/LoadSearchResults", search, "POST")
    board.detail("/OSP1/JobBoard/b1/OpportunityDetail?opportunityId=o{}", job)
    return "/OSP1/JobBoard/b1/?o=postedDateDesc"


@stand_in(
    "adp",
    3,
    link="{site}/mascsr/default/mdf/recruitment/recruitment.html?cid=c1&lang=en_US&jobId=901",
    location="Dayton, OH, US",
    salaryMin=19,
    salaryPeriod="hour",
)
def adp(board):
    def row(n):
        custom = {
            "stringFields": [{"stringValue": f"90{n}", "nameCode": {"codeValue": "ExternalJobID"}}],
            "codeFields": [{"codeValue": "HR", "nameCode": {"codeValue": "SalaryType"}}],
        }
        place = {"address": {"cityName": "Dayton"}, "nameCode": {"shortName": "Main Bakery, Dayton, OH, US"}}
        pay = {"minimumRate": {"amountValue": 19.0, "currencyCode": "USD"}}
        job = {"itemID": f"{n}_1", "requisitionTitle": title(n), "customFieldGroup": custom}
        return job | {"requisitionLocations": [place], "payGradeRange": pay}

    def search(request):
        jobs = board.after(int(request.query["$skip"]) - 1)
        return {"jobRequisitions": list(map(row, jobs)), "meta": {"totalNumber": board.size}}

    api = "/mascsr/default/careercenter/public/events/staffing/v1/job-requisitions"
    board.list(api, search, when=lambda request: request.query["cid"] == "c1")
    board.detail(api + "/{}_1", lambda n: row(n) | {"requisitionDescription": text(n)})
    return "/mascsr/default/mdf/recruitment/recruitment.html?cid=c1"


@stand_in(
    "paylocity",
    1,
    link="{site}/Recruiting/Jobs/Details/1",
    company="Osprey",
    location="Dayton, OH, USA",
    jobType="Part-time",
)
def paylocity(board):
    place = {"City": "Dayton", "State": "OH", "Country": "USA"}
    jobs = [
        {"JobId": n, "JobTitle": title(n), "LocationName": "Main", "JobLocation": place} for n in board.jobs
    ]

    def with_data(data, content=""):
        return page(f"<script>window.pageData = {json.dumps(data)};</script>{content}")

    def job(n):
        parts = {"Job Type": "Part-time", "Description": text(n)}
        shown = "".join(f'<div class="job-listing-header">{k}</div><div>{v}</div>' for k, v in parts.items())
        return with_data({"jobTitle": title(n)}, shown)

    board.list("/Recruiting/Jobs/All/b1", with_data({"Jobs": jobs, "ModuleTitle": "Osprey"}))
    board.detail("/Recruiting/Jobs/Details/{}", job)
    return "/Recruiting/Jobs/All/b1"


@stand_in(
    "dayforce",
    4,
    link="{site}/en-CA/osprey/Bakers/jobs/1",
    location="Guelph, ON, CA",
    salaryMin=21,
    salaryPeriod="hour",
)
def dayforce(board):
    def row(n):
        place = {"cityName": "Guelph", "stateCode": "ON", "isoCountryCode": "CA"}
        return {"jobPostingId": n, "jobBoardId": 8, "jobTitle": title(n), "postingLocations": [place]}

    def token(request):
        board.lists.append('{"csrfToken": "t1"}')
        return Reply(board.lists[-1], headers={"Set-Cookie": "csrf=t1; Path=/"})

    def is_allowed(request):
        asked = [body(request)[name] for name in ("clientNamespace", "jobBoardCode", "cultureCode")]
        return [*asked, request.headers["X-CSRF-TOKEN"], request.headers["Cookie"]] == [
            "osprey",
            "Bakers",
            "en-CA",
            "t1",
            "csrf=t1",
        ]

    def search(request):
        return {
            "jobPostings": list(map(row, board.after(body(request)["paginationStart"]))),
            "maxCount": board.size,
        }

    def job(n):
        terms = [{"name": "PayType", "value": "Hourly"}, {"name": "HiringMinRate", "value": 21}]
        return row(n) | {"jobPostingContent": {"jobDescription": text(n)}, "jobPostingAttributes": terms}

    board.list("/api/auth/csrf", token)
    board.list("/api/geo/osprey/jobposting/search", search, "POST", is_allowed)
    board.detail("/api/geo/osprey/jobposting/osprey/en-CA/8/{}", job)
    return "/en-CA/osprey/Bakers"


@stand_in(
    "eightfold", 4, link="{site}/careers/job/1", location="Leeds; York", remote=True, jobType="Full-time"
)
def eightfold(board):
    def row(n):
        place = {"locations": ["Leeds", "York"], "workLocationOption": "remote_local"}
        return {"id": n, "name": title(n), "positionUrl": f"/careers/job/{n}", **place}

    def search(request):
        return {
            "data": {"positions": list(map(row, board.after(request.query["start"]))), "count": board.size}
        }

    def job(n):
        return {"data": row(n) | {"jobDescription": text(n), "efcustomTextHours": ["Full time"]}}

    board.list("/careers", page('<script>window._EF_GROUP_ID = "osprey.example";</script>'))
    board.list("/api/pcsx/search", search, when=lambda request: request.query["domain"] == "osprey.example")
    board.detail("/api/pcsx/position_details?position_id={}&domain=osprey.example", job)
    return "/careers"


@stand_in("eightfold", 3, link="https://osprey.example/careers/job/1", postedDate="2026-03-04T00:00:00Z")
def eightfold_older(board):
    def row(n):
        link = f"https://osprey.example/careers/job/{n}"
        return {
            "id": n,
            "name": title(n),
            "canonicalPositionUrl": link,
            "job_description": "",
            "t_create": 1772582400,
        }

    board.server.serve("/api/pcsx/search", Reply('{"message": "Not enabled."}', status=403))
    board.list(
        "/api/apply/v2/jobs",
        lambda r: {"positions": list(map(row, board.after(r.query["start"]))), "count": board.size},
    )
    board.detail("/api/apply/v2/jobs/{}", lambda n: row(n) | {"job_description": text(n)})
    return "/careers?domain=osprey.example"


@stand_in(
    "phenom",
    3,
    sourceId="OSP1EN",
    link="{site}/gb/en/job/R1",
    location="Leeds; York",
    applyLink="https://apply.example/1",
)
def phenom(board):
    def row(n):
        job = {
            "jobId": f"R{n}",
            "jobSeqNo": f"OSP{n}EN",
            "title": title(n),
            "multi_location": ["Leeds", "York"],
        }
        return job | {"applyUrl": f"https://apply.example/{n}"}

    def widgets(request):
        asked = body(request)
        if asked["ddoKey"] == "jobDetail":
            n = int(asked["jobId"][1:])
            board.details.append(
                json.dumps({"jobDetail": {"data": {"job": row(n) | {"description": text(n)}}}})
            )
            return Reply(board.details[-1])
        return {
            "refineSearch": {
                "totalHits": board.size,
                "data": {"jobs": list(map(row, board.after(asked["from"])))},
            }
        }

    board.list("/widgets", widgets, "POST", lambda request: body(request)["lang"] == "en_gb")
    return "/gb/en/search-results"
