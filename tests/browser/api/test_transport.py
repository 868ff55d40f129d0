"""The page works over any transport, not only HTTP."""

from ..explorer import enter, requests_of, run_script, settle

THROUGH_PYTHON = """(await load("api/transport.js")).setTransport(({ signal, ...request }) => {
  if (signal && !(signal instanceof AbortSignal)) throw new Error("no signal");
  return answer(request);
});"""


def test_another_transport_carries_answers_and_refusals(open_page, client):
    def answer(request):
        path = f"/{request['path']}&lang={request['language']}"
        response = client.request(
            request["method"], path, content=request["body"], headers={"content-type": "application/json"}
        )
        return {"status": response.status_code, "json": response.json()}

    page = settle(open_page("?lang=fr"))
    page.expose_function("answer", answer)
    run_script(page, THROUGH_PYTHON)
    over_http = requests_of(page)
    enter(page, "#learning-rate-box", "1,1")
    assert page.get_attribute("#verdict", "data-outcome") == "diverge"
    enter(page, "#learning-rate-box", "-1", "refused")
    assert "doit" in page.inner_text("#rate-row .field-error")
    assert not over_http
