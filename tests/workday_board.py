"""A stand-in for a Workday board on a FeedServer: a paged list by POST, and a request for each job."""

import json

from tests.feedserver import Reply

API = "/wday/cxs/osprey/Careers"


class WorkdayBoard:
    def __init__(self, server, jobs):
        self.server = server
        self.url = server.url(API)
        self.titles = {}
        # By the number of a job or the offset of a page, replies to send before the usual one.
        self.detail_faults, self.page_faults = {}, {}
        server.serve(f"{API}/jobs", self._page)
        for number in range(jobs):
            self.post(number, f"Role {number}")

    def post(self, number, title):
        self.titles[number] = title
        self.server.serve(f"{API}/job/Oslo/Role_{number}", lambda request: self._detail(number))

    def asked(self):
        """The offsets of the pages and the numbers of the jobs that were asked for since the last call."""
        requests, self.server.requests[:] = list(self.server.requests), []
        pages = [json.loads(r.body)["offset"] for r in requests if r.method == "POST"]
        return pages, [int(r.path.rpartition("_")[2]) for r in requests if "/job/" in r.path]

    def _page(self, request):
        offset = json.loads(request.body)["offset"]
        if self.page_faults.get(offset):
            return self.page_faults[offset].pop(0)
        rows = [
            {"title": title, "externalPath": f"/job/Oslo/Role_{number}", "locationsText": "Oslo"}
            for number, title in list(self.titles.items())[offset : offset + 20]
        ]
        body = json.dumps({"total": 0 if offset else len(self.titles), "jobPostings": rows})
        return Reply(body, headers={} if offset else {"Set-Cookie": "visit=7; Path=/"})

    def _detail(self, number):
        if self.detail_faults.get(number):
            return self.detail_faults[number].pop(0)
        job = {"title": self.titles[number], "jobDescription": f"<p>About {number}</p>", "location": "Bergen"}
        return json.dumps({"jobPostingInfo": job})
