import gzip

import pytest

from tests.moving.mover import HEADER, cells, counts, csv_bytes, csv_rows, file_of, path_of
from tests.scene import eventually, nonzero


def pushes(subscriptions):
    return [len(one.pushes) for one in subscriptions]


async def test_imported_subscribers_are_held_until_they_come_back_or_the_operator_confirms(mover, scene):
    everyone = returning, *_ = mover.subscriptions(3)
    record = await mover.run(gzip.compress(file_of(everyone)))
    assert (record["status"], record["held_subscribers"], record["rows_kept_until"]) == ("completed", 3, None)
    assert counts(record) == {"total": 3, "added": 3, "unchanged": 0, "rejected": 0}

    await mover.visit(returning)
    campaign = await scene.campaign()
    await scene.launch(campaign)
    assert pushes(everyone) == [1, 0, 0]
    assert (await mover.find(returning))["import_id"] == record["id"]

    await mover.confirm(record)
    await scene.launch(campaign)
    assert pushes(everyone) == [2, 1, 1]
    assert scene.service.violations == []
    assert nonzero(await scene.totals(success=4)).keys().isdisjoint({"subscribed", "unique_subscribed"})
    assert await mover.audited(record["id"]) == ["upload", "start", "finish", "confirm"]


async def test_importing_again_changes_nothing_and_revives_nobody(mover, scene):
    staying, gone, erased = everyone = mover.subscriptions(3)
    native = await scene.subscriber(subid="own")
    await mover.run(file_of(everyone), worker_confirmed=True)
    gone.cancel()
    await scene.launch()
    await eventually(lambda: mover.find(gone), lambda view: view["status"] == "invalid")
    (await mover.admin.delete(f"/subscribers/{(await mover.find(erased))['id']}")).raise_for_status()
    await eventually(lambda: mover.find(erased), lambda view: view is None)
    before = await scene.get("/subscribers", source_id=scene.source["id"])

    rows = [cells(one, "changed") for one in (staying, staying, gone, erased, native.subscription)]
    draft = await mover.upload(csv_bytes([*HEADER, "subid"], *rows))
    preview = await scene.get(path_of(draft, "preview"))
    assert (preview["new_rows"], preview["unchanged_rows"]) == (0, 5)
    again = await mover.finish(draft, worker_confirmed=True)
    assert counts(again) == {"total": 5, "added": 0, "unchanged": 5, "rejected": 0}
    assert await scene.get("/subscribers", source_id=scene.source["id"]) == before


async def test_a_onesignal_export_gives_its_web_rows_and_a_file_of_the_others(mover, scene):
    reader, leaver, mistyped = mover.subscriptions(3)
    header = (
        "id,identifier,language,timezone,device_type,created_at,invalid_identifier,web_auth,web_p256,country"
    )
    rows = [
        [
            1,
            reader.endpoint,
            "pt_br",
            -10800,
            5,
            "2023-04-05 06:07:08",
            "f",
            reader.auth,
            reader.p256dh,
            "br",
        ],
        [2, "=ann@example.com", "en", 0, 11, "2023-04-05 06:07:08", "f", "", "", "US"],
        [3, leaver.endpoint, "en", 0, 5, "2023-04-05 06:07:08", "t", leaver.auth, leaver.p256dh, ""],
        [4, mistyped.endpoint, "en", 0, 5, "", "f", mistyped.auth[:-4], mistyped.p256dh, ""],
        [5, "https://push.example/1", "en", 0, 5, "", "f", reader.auth, reader.p256dh, ""],
    ]
    content = csv_bytes([*header.split(","), "timezone_id"], *([*row, "America/Recife"] for row in rows))
    draft = await mover.upload(gzip.compress(content))
    assert draft["format"] == "onesignal"
    preview = await mover.admin.get(path_of(draft, "preview"))
    assert [(row["line"], row["outcome"]) for row in preview.json()["rows"]] == [(2, "new"), (4, "left")]
    assert [cause["line"] for cause in preview.json()["rejections"]] == [3, 5, 6]
    assert not any(secret in preview.text for secret in cells(reader))
    assert await mover.find(reader) is None

    record = await mover.confirm(await mover.finish(draft))
    assert record["rejections"] == {"not_web_push": 1, "bad_key": 1, "unknown_push_host": 1}
    expected = {"status": "active", "country": "BR", "language": "pt-BR", "timezone": "America/Recife"}
    assert (await mover.find(reader)).items() >= (
        expected | {"subscribed_at": "2023-04-05T06:07:08Z"}
    ).items()
    assert (await mover.find(leaver))["status"] == "unsubscribed"

    download = await mover.admin.get(path_of(record, "rejected-rows"))
    assert [
        (row["rejected_line"], row["identifier"], row["rejected_because"]) for row in csv_rows(download)
    ] == [
        ("3", "'=ann@example.com", "This row has no push endpoint. It may be for email, SMS or an app."),
        ("5", mistyped.endpoint, "auth is not 16 bytes in base64."),
        ("6", "https://push.example/1", "https://push.example is not a known push service."),
    ]
    corrected = download.content.replace(mistyped.auth[:-4].encode(), mistyped.auth.encode())
    assert counts(await mover.run(corrected)) == {"total": 3, "added": 1, "unchanged": 0, "rejected": 2}

    assert (await mover.admin.delete(path_of(record, "rejected-rows"))).status_code == 204
    assert (await mover.admin.get(path_of(record, "rejected-rows"))).status_code == 404
    assert (await mover.audited(record["id"]))[-2:] == ["export_rejected", "delete_rejected"]


async def test_a_perfecty_table_keeps_those_who_opted_out_as_unsubscribed(mover, scene):
    everyone = mover.subscriptions(4)
    header = ["endpoint", "key_p256dh", "key_auth", "remote_ip", "is_active", "disabled"]
    flags = [("1.0", 0), (0, 0), (1, 1), ("maybe", 0)]
    rows = [cells(one, "192.0.2.7", *pair) for one, pair in zip(everyone, flags, strict=True)]
    record = await mover.run(csv_bytes(header, *rows))
    assert (record["format"], record["rejections"]) == ("perfecty", {"bad_status": 1})
    views = [await mover.find(one) for one in everyone[:3]]
    assert [view["status"] for view in views] == ["imported", "unsubscribed", "unsubscribed"]
    assert views[0]["ip"] == "192.0.2.7"


async def test_an_import_waits_for_its_columns_its_key_and_the_order_of_its_dates(mover, scene):
    [one] = mover.subscriptions(1)
    content = csv_bytes(["Ziel", "Schlüssel", "Geheimnis", "Seit"], cells(one, "01/02/2024 10:00"))
    draft = await mover.upload(content, vapid_key_id=None)

    async def refusal():
        answer = await mover.admin.post(path_of(draft, "start"))
        assert answer.status_code == 422
        return answer.json()["error"]["message"]

    assert "the column that holds p256dh" in await refusal()
    assert "Choose the VAPID key" in await refusal()
    wrong = await mover.admin.patch(path_of(draft), json={"mapping": {"auth": "Nope"}})
    assert wrong.json()["error"]["fields"] == [
        {"field": "mapping.auth", "message": "The file has no column 'Nope'."}
    ]
    mapping = {"endpoint": "Ziel", "p256dh": "Schlüssel", "auth": "Geheimnis", "subscribed_at": "Seit"}
    choices = {"mapping": mapping, "vapid_key_id": scene.source["vapid_key_id"], "timezone": "Europe/Berlin"}
    (await mover.admin.patch(path_of(draft), json=choices)).raise_for_status()
    assert (await refusal()).startswith("Line 2: '01/02/2024 10:00' could have the day or the month first.")
    assert (await mover.admin.post(path_of(draft, "confirm"))).status_code == 409

    (await mover.admin.patch(path_of(draft), json={"date_order": "day_first"})).raise_for_status()
    await mover.finish(draft)
    assert (await mover.find(one))["subscribed_at"] == "2024-02-01T09:00:00Z"
    assert (await mover.admin.patch(path_of(draft), json={"timezone": "UTC"})).status_code == 409
    assert (await mover.admin.post(path_of(draft, "start"))).status_code == 409


async def test_the_preview_warns_of_values_that_would_be_left_out(mover, scene):
    one, other = mover.subscriptions(2)
    draft = await mover.upload(csv_bytes([*HEADER, "Country"], cells(one, "fr"), cells(other, "Germany")))
    preview = await scene.get(path_of(draft, "preview"))
    assert [row["country"] for row in preview["rows"]] == ["FR", ""]
    assert preview["warnings"] == [
        "The country is left out where it is not a two-letter code such as DE: "
        "in 1 of these rows, first at line 3."
    ]


async def test_a_file_without_a_header_does_not_have_credentials_as_column_names(mover):
    draft = await mover.upload(csv_bytes(*map(cells, mover.subscriptions(2))))
    assert (draft["columns"], draft["total_rows"]) == (["Column 1", "Column 2", "Column 3"], 2)


async def test_a_file_that_breaks_after_many_good_rows_leaves_nothing_behind(mover, scene):
    answer = await mover.send(gzip.compress(csv_bytes(*mover.crowd(6000)))[:-20])
    assert (answer.status_code, answer.json()["error"]["code"]) == (422, "damaged_file")
    assert (await scene.get("/subscriber-imports", source_id=scene.source["id"]))["total"] == 0


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (csv_bytes(HEADER), {}, "a header but no rows"),
        (b"a,b\n1,2\n", {"source_id": None}, "source_id: Field required"),
        (b"a,b\n1,2\n", {"vapid_key_id": "0" * 32}, "None of the vapid keys has the id"),
    ],
)
async def test_an_upload_that_cannot_be_used_is_refused_with_the_cause(mover, content, fields, cause):
    answer = await mover.send(content, **fields)
    assert answer.status_code == 422
    assert cause in answer.json()["error"]["message"]


async def test_an_export_is_read_back_as_the_same_subscribers(mover, scene, new_scene):
    other_key = await scene.post("/vapid-keys", name="Second key")
    first = scene.service.subscribe(other_key["public_key"])
    second = next(one for one in iter(lambda: mover.subscriptions(1)[0], None) if one.auth.startswith("-"))
    header = [*HEADER, "vapid_public_key", "status", "subid", "city", "attributes", "device", "subscribed_at"]
    content = csv_bytes(
        header,
        cells(
            first, other_key["public_key"], "", "=1+1", 'São "Paulo", SP', '{"a":"b"}', "Tablet", 1700000000
        ),
        cells(second, "", "invalid", "-7", "", "", "", "2024-05-06T07:08:09.123456Z"),
    )
    await mover.run(content, worker_confirmed=True)
    exported = await mover.admin.get("/subscribers/export", params={"source_id": scene.source["id"]})
    rows = {row["endpoint"]: row for row in csv_rows(exported)}
    assert (rows[first.endpoint]["p256dh"], rows[first.endpoint]["subid"]) == (first.p256dh, "'=1+1")
    assert rows[second.endpoint]["auth"] == f"'{second.auth}"
    [entry] = (await scene.get("/audit-log", action="export", limit=1))["items"]
    assert entry["after"] == {"source_id": [scene.source["id"]], "searched": False, "rows": 2}

    # With other endpoints they are strangers here, as they would be to another installation.
    source_id = (await new_scene()).source["id"]
    moved = exported.content.replace(b"/push/", b"/moved/")
    draft = await mover.upload(
        moved.replace(b",active,", b",imported,"), source_id=source_id, vapid_key_id=None
    )
    assert (draft["format"], (await mover.finish(draft))["added_rows"]) == ("pushbooster", 2)
    again = csv_rows(await mover.admin.get("/subscribers/export", params={"source_id": source_id}))
    for row in again:
        original = rows.pop(row["endpoint"].replace("/moved/", "/push/"))
        status = original["status"].replace("active", "imported")
        assert row == original | {name: row[name] for name in ("id", "endpoint", "source_id")} | {
            "status": status
        }
    assert rows == {}
