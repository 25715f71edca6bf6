import json
import random

import pytest

from dxgraph.domain.tcm import TCM
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.bundled import KNOWLEDGE, load_bundled
from dxgraph.etl.tables import read_source

# The first wording of each is one that the bundled graph lacks.
PATTERNS = {
    "肝郁脾虚证": "腹中窘迫 胁胀 善太息 纳呆 便溏 舌淡 脉弦",
    "肾阴虚证": "足心如焚 腰膝酸软 耳鸣 盗汗 舌红少苔 脉细数",
    "风寒束肺": "周身拘束 咳嗽 恶寒 无汗 流清涕 苔薄白 脉浮紧",
    "胃中湿热": "脘中如沸 胃脘灼痛 口黏 恶心 苔黄腻 脉滑数",
}


@pytest.fixture(scope="session")
def tcm():
    return knowledge_of([read_source([KNOWLEDGE / "tcm"], "bundled-tcm")], TCM)


@pytest.fixture
def tcm_graph(empty_graph):
    load_bundled(empty_graph, folders={"bundled-tcm": [KNOWLEDGE / "tcm"]})
    return empty_graph


@pytest.fixture(scope="session")
def records_file(tmp_path_factory):
    """Invented records, in the layout of TCM-SD. Every fourth is a narrative with a name in it."""
    rows, chance = [], random.Random(0)
    for number in range(60):
        syndrome = chance.choice(list(PATTERNS))
        *symptoms, tongue, pulse = PATTERNS[syndrome].split()
        chance.shuffle(symptoms)
        person = "患者欧阳锋，男，52岁，" if number % 4 == 0 else ""
        rows.append(
            {
                "user_id": str(number),
                "chief_complaint": f"{symptoms[0]}{number + 1}天",
                "description": person + "，".join(symptoms[1:]) + ("，梦见赶考" if number == 7 else ""),
                "detection": f"{tongue}，{pulse}",
                "lcd_name": "某病",
                "syndrome": "另一写法",
                "norm_syndrome": syndrome,
            }
        )
    path = tmp_path_factory.mktemp("tcm") / "records.json"
    path.write_text("\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "utf-8")
    return path
