from typing import Any

from django.db import migrations


def outdate_small_indexes(apps: Any, _: Any) -> None:
    """Their thresholds let strangers through. The next search has them calibrated again."""
    apps.get_model("identification", "Index").objects.filter(size__lte=5000).update(revision=None)


class Migration(migrations.Migration):
    dependencies = [("identification", "0002_cluster_number")]

    operations = [migrations.RunPython(outdate_small_indexes, migrations.RunPython.noop)]
