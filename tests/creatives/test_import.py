import pytest

FILE = """name,title,body,target_url,language,weight,valid_to,button 1,countries,owner
Spring,Spring sale,"Up to 50%, today",https://offer.example/?c={click_id},en,3,2030-03-31,Shop,"de, at",Ann
Spring,Frühling,Bis 50%,,de,,,Kaufen,,Ann
Second,=Two,,https://offer.example/2,,,,,,Bo
"""
AS_A_SPREADSHEET_SAVES_IT = """Creatives for March;;;

NAME;Headline;Description;URL;Lang;Weight;End date;Button;Countries;Owner
Spring;Spring sale;Up to 50%, today;https://offer.example/?c={click_id};en;3,0;31.03.2030;Shop;DE AT;Ann
;;;;;;;;;
Spring;Frühling;Bis 50%;;de;;;Kaufen;;Ann
Second;'=Two;;https://offer.example/2;;;;;;Bo
""".replace("\n", "\r\n")


@pytest.fixture
async def upload(scene):
    campaign = await scene.post("/campaigns", name="Imports", timezone="Europe/Berlin")

    async def send(content, **fields):
        data = {"campaign_id": campaign["id"], **fields}
        return (
            await scene.admin.post("/creatives/import", data=data, files={"file": ("c.csv", content)})
        ).json()

    async def stored():
        return (await scene.get("/creatives", campaign_id=campaign["id"], sort="created_at"))["items"]

    send.stored, send.campaign_id = stored, campaign["id"]
    return send


async def test_a_file_is_added_once_however_it_was_saved(scene, upload):
    assert (await upload(FILE, preview="true"))["added"] == 2
    assert await upload.stored() == []
    result = await upload(FILE)
    assert (result["added"], result["ignored_columns"]) == (2, ["owner"])
    spring, second = await upload.stored()
    assert (spring["body"], spring["weight"], second["title"]) == ("Up to 50%, today", 3, "=Two")
    assert spring["variants"] == [
        {"language": "de", "title": "Frühling", "body": "Bis 50%", "buttons": ["Kaufen"]}
    ]
    assert spring["targeting_overrides"]["countries"] == ["DE", "AT"]
    # The end of 31 March in Berlin, whose clocks go forward that day.
    assert spring["valid_to"] == "2030-03-31T22:00:00Z"

    exported = await scene.admin.get("/creatives/export", params={"campaign_id": upload.campaign_id})
    for again in (AS_A_SPREADSHEET_SAVES_IT.encode("utf-8-sig"), exported.content):
        result = await upload(again)
        assert (result.get("added"), result.get("already_there")) == (0, 2), result


async def test_one_faulty_row_keeps_the_whole_file_out_and_is_named(upload, listed):
    await listed("compliance-rules", "word", "casino", campaign_id=upload.campaign_id)
    for row, cause in (
        ("Hi,offer.example,", "Line 3: target_url: Start the URL"),
        ("Hi {twon},https://offer.example,", "Line 3: title: Unknown macro"),
        ("Casino!,https://offer.example,", "Line 3: The compliance rules ban “casino”"),
        ("Hi,https://offer.example,1.5", "Line 3: weight"),
    ):
        assert (
            cause
            in (await upload(f"title,url,weight\nFine,https://offer.example,1\n{row}"))["error"]["message"]
        )
    assert "`target_url`" in (await upload("title,body\nHi,there"))["error"]["message"]
    assert (
        "1 to 2,000"
        in (await upload("title,url\n" + "Hi,https://offer.example\n" * 2001))["error"]["message"]
    )
    assert await upload.stored() == []
    assert (await upload("title,body\nHi,there", target_url="https://offer.example/"))["added"] == 1
    capped = "title;url;daily cap\nCapped;https://offer.example;15.000"
    assert "could mean" in (await upload(capped))["error"]["message"]
    await upload(capped, decimal_mark=",")
    assert (await upload.stored())[-1]["daily_cap"] == 15_000
