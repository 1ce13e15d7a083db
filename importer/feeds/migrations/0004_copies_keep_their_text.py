import django.contrib.postgres.fields
import django.db.models.functions.text
from django.db import migrations, models

# With no fingerprint, a feed's next import is unconditional, so that its copies get their text.
# A paused feed was paused on purpose, unless it is one of those that Jobmill came with and was never started.
FEEDS = """
    UPDATE feeds_feed SET fingerprint = '', last_read_url = CASE WHEN last_success_at IS NULL THEN '' ELSE url END,
        paused_at = CASE WHEN paused AND (last_import_at IS NOT NULL OR name !~ '^(jobicy(_|$)|higheredjobs$)') THEN now() END"""


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0003_compression_and_default_feeds"),
    ]

    operations = [
        migrations.CreateModel(
            name="DerivationProgress",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "version",
                    models.IntegerField(
                        help_text="Every listing was derived by this version or a later one."
                    ),
                ),
                (
                    "next_version",
                    models.IntegerField(
                        default=0, help_text="The version that the rest of the row is about."
                    ),
                ),
                (
                    "last_id",
                    models.TextField(
                        default="", help_text="Listings are derived again in the order of their ids."
                    ),
                ),
                ("done", models.BigIntegerField(default=0)),
                ("total", models.BigIntegerField(default=0)),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.RemoveIndex(
            model_name="copy",
            name="copy_state",
        ),
        migrations.RemoveIndex(
            model_name="listing",
            name="listing_newest",
        ),
        migrations.RemoveIndex(
            model_name="listing",
            name="listing_by_source",
        ),
        migrations.RemoveIndex(
            model_name="listing",
            name="listing_by_category",
        ),
        migrations.RemoveIndex(
            model_name="listing",
            name="listing_count",
        ),
        migrations.AddField(
            model_name="copy",
            name="description",
            field=models.TextField(help_text="Null while it is the same as its listing's.", null=True),
        ),
        migrations.AddField(
            model_name="copy",
            name="said",
            field=models.JSONField(
                help_text="Its statement's values. Null if stored before they were kept.", null=True
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="closes_at",
            field=models.DateTimeField(
                editable=False,
                help_text="When its listings close, unless it has been read by then.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="default_country",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="A code such as CA. It settles the places that several countries have.",
                max_length=2,
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="failing_since",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="feed",
            name="last_read_url",
            field=models.TextField(db_default="", editable=False, help_text="The address last read whole."),
        ),
        migrations.AddField(
            model_name="feed",
            name="paused_at",
            field=models.DateTimeField(
                editable=False, help_text="Null if nobody chose to pause it.", null=True
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="platform",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Only for an address that does not tell which platform serves it.",
                max_length=50,
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="priority",
            field=models.IntegerField(
                blank=True,
                help_text="Among duplicates, the listing of the feed with the highest one leads.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="importlog",
            name="expired",
            field=models.BigIntegerField(
                db_default=0, default=0, help_text="New items that were already past expiry."
            ),
        ),
        migrations.AddField(
            model_name="importlog",
            name="warning",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="Why the read was incomplete."
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="also_at",
            field=models.JSONField(db_default=[], help_text="The source and link of each that it leads."),
        ),
        migrations.AddField(
            model_name="listing",
            name="apply_link",
            field=models.TextField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="areas",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="bid",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="company_logo",
            field=models.TextField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="derive_at",
            field=models.DateTimeField(help_text="When time alone will change its fields.", null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="duplicate_of",
            field=models.TextField(db_collation="C", help_text="The id of its group's leader.", null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="extra",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="hidden_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="hidden_by",
            field=models.TextField(db_default=""),
        ),
        migrations.AddField(
            model_name="listing",
            name="places",
            field=models.JSONField(blank=True, db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="listing",
            name="postal_code",
            field=models.TextField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="salary_origin",
            field=models.TextField(
                blank=True,
                choices=[("feed", "feed"), ("text", "text"), ("correction", "correction")],
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="salary_yearly_max",
            field=models.DecimalField(blank=True, decimal_places=2, max_digits=17, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="salary_yearly_min",
            field=models.DecimalField(blank=True, decimal_places=2, max_digits=17, null=True),
        ),
        migrations.AddField(
            model_name="listing",
            name="seniority",
            field=models.TextField(
                blank=True,
                choices=[
                    ("intern", "intern"),
                    ("entry", "entry"),
                    ("mid", "mid"),
                    ("senior", "senior"),
                    ("lead", "lead"),
                    ("executive", "executive"),
                ],
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="listing",
            name="withheld",
            field=models.BooleanField(db_default=False, help_text="By a blocked company or a shared rule."),
        ),
        migrations.AddField(
            model_name="listing",
            name="workplace",
            field=models.TextField(
                blank=True,
                choices=[("remote", "remote"), ("hybrid", "hybrid"), ("onsite", "onsite")],
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="copy",
            name="expires_at",
            field=models.DateTimeField(
                help_text="It closes then, even if its feed still lists it.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="copy",
            name="key",
            field=models.BinaryField(help_text="A hash of the item's identity within its feed."),
        ),
        migrations.AlterField(
            model_name="feed",
            name="problem",
            field=models.TextField(
                choices=[
                    ("failing", "Keeps failing"),
                    ("empty", "Has gone empty"),
                    ("shrunk", "Lost more than half of its listings"),
                    ("gone", "No longer exists"),
                    ("unfilled", "Has never had a listing"),
                    ("incomplete", "Was not read to its end"),
                ],
                db_default="",
                editable=False,
            ),
        ),
        migrations.AlterField(
            model_name="listing",
            name="content_hash",
            field=models.BinaryField(help_text="Unused. Programs of earlier releases set it.", null=True),
        ),
        migrations.AddIndex(
            model_name="copy",
            index=models.Index(
                condition=models.Q(("grace_until__isnull", False)),
                fields=["feed", "grace_until"],
                name="copy_state",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                fields=["listed_at", "id"],
                include=(
                    "is_active",
                    "hidden",
                    "withheld",
                    "remote",
                    "job_type",
                    "sequence",
                    "salary_min",
                    "salary_max",
                    "salary_currency",
                    "salary_period",
                ),
                name="listing_newest",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("hidden", False)),
                fields=["source", "listed_at", "id"],
                include=(
                    "is_active",
                    "hidden",
                    "withheld",
                    "remote",
                    "job_type",
                    "sequence",
                    "salary_min",
                    "salary_max",
                    "salary_currency",
                    "salary_period",
                ),
                name="listing_by_source",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                models.Func(
                    django.db.models.functions.text.Lower("category"),
                    0,
                    function="hashtextextended",
                    output_field=models.BigIntegerField(),
                ),
                models.F("listed_at"),
                models.F("id"),
                condition=models.Q(("category__isnull", False)),
                include=(
                    "is_active",
                    "hidden",
                    "withheld",
                    "remote",
                    "job_type",
                    "sequence",
                    "salary_min",
                    "salary_max",
                    "salary_currency",
                    "salary_period",
                    "category",
                    "source",
                ),
                name="listing_by_category",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("hidden", False), ("withheld", False)),
                fields=["is_active", "remote", "job_type"],
                name="listing_count",
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("derive_at__isnull", False)), fields=["derive_at"], name="listing_due"
            ),
        ),
        migrations.AddIndex(
            model_name="listing",
            index=models.Index(
                condition=models.Q(("duplicate_of__isnull", False)),
                fields=["duplicate_of"],
                name="listing_leader",
            ),
        ),
        migrations.RunSQL([FEEDS], migrations.RunSQL.noop),
    ]
