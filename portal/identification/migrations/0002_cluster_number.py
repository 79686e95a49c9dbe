from typing import Any

from django.db import migrations, models


def keep_shown_numbers(apps: Any, _: Any) -> None:
    """People may have noted the ids by which clusters were shown."""
    apps.get_model("identification", "Cluster").objects.update(number=models.F("id"))


class Migration(migrations.Migration):
    dependencies = [("identification", "0001_initial")]

    operations = [
        migrations.AddField(
            "cluster", "number", models.PositiveBigIntegerField(default=0), preserve_default=False
        ),
        migrations.RunPython(keep_shown_numbers, migrations.RunPython.noop),
    ]
