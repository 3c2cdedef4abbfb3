"""The kanji forms of before 1946, and variants that Sudachi's dictionary has in only some words."""

import re
from collections.abc import Iterator

from .edits import Edit
from .trials import trial_at

# Each old form is followed by its modern one.
_PAIRS = """
亞亜 惡悪 壓圧 圍囲 爲為 醫医 壹壱 稻稲 飮飲 隱隠 營営 榮栄 衞衛 驛駅 悅悦 閱閲 圓円 緣縁 艷艶 鹽塩
奧奥 應応 橫横 歐欧 毆殴 櫻桜 溫温 穩穏 假仮 價価 畫画 會会 壞壊 懷懐 繪絵 槪概 擴拡 殼殻 覺覚 學学
嶽岳 樂楽 渴渇 勸勧 卷巻 寬寛 歡歓 罐缶 觀観 關関 陷陥 巖巌 顏顔 歸帰 氣気 龜亀 僞偽 戲戯 犧犠 舊旧
據拠 擧挙 虛虚 峽峡 挾挟 敎教 狹狭 鄕郷 曉暁 區区 驅駆 勳勲 薰薫 徑径 惠恵 揭掲 溪渓 經経 繼継 莖茎
螢蛍 輕軽 鷄鶏 藝芸 擊撃 缺欠 儉倹 劍剣 圈圏 檢検 權権 獻献 硏研 縣県 險険 顯顕 驗験 嚴厳 效効 廣広
恆恒 鑛鉱 號号 國国 黑黒 濟済 碎砕 齋斎 劑剤 册冊 雜雑 參参 慘惨 棧桟 蠶蚕 贊賛 殘残 絲糸 齒歯 兒児
辭辞 濕湿 實実 舍舎 寫写 釋釈 壽寿 收収 從従 澁渋 獸獣 縱縦 肅粛 處処 緖緒 敍叙 尙尚 奬奨 將将 涉渉
燒焼 稱称 證証 乘乗 剩剰 壤壌 孃嬢 條条 淨浄 狀状 疊畳 讓譲 釀醸 囑嘱 觸触 寢寝 愼慎 眞真 盡尽 圖図
粹粋 醉酔 隨随 髓髄 數数 樞枢 瀨瀬 聲声 靜静 齊斉 攝摂 竊窃 絕絶 專専 戰戦 淺浅 潛潜 纖繊 踐践 錢銭
禪禅 曾曽 雙双 壯壮 搜捜 插挿 巢巣 爭争 瘦痩 總総 莊荘 裝装 騷騒 增増 臟臓 藏蔵 卽即 屬属 續続 墮堕
體体 對対 帶帯 滯滞 臺台 瀧滝 擇択 澤沢 單単 擔担 膽胆 團団 彈弾 斷断 癡痴 遲遅 晝昼 蟲虫 鑄鋳 廳庁
徵徴 聽聴 敕勅 鎭鎮 遞逓 鐵鉄 轉転 點点 傳伝 黨党 盜盗 燈灯 當当 鬪闘 鬭闘 德徳 獨独 讀読 屆届 繩縄
貳弐 惱悩 腦脳 霸覇 廢廃 拜拝 賣売 麥麦 發発 髮髪 拔抜 蠻蛮 祕秘 濱浜 甁瓶 拂払 佛仏 倂併 竝並 變変
邊辺 邉辺 辨弁 瓣弁 辯弁 舖舗 步歩 穗穂 寶宝 豐豊 沒没 飜翻 每毎 萬万 滿満 麵麺 默黙 彌弥 譯訳 藥薬
與与 豫予 餘余 譽誉 搖揺 樣様 謠謡 來来 賴頼 亂乱 覽覧 兩両 獵猟 綠緑 壘塁 淚涙 勵励 禮礼 隸隷 靈霊
齡齢 曆暦 歷歴 戀恋 鍊錬 爐炉 勞労 樓楼 郞郎 錄録 灣湾 內内 吳呉 娛娯 戶戸 戾戻 歲歳 產産 稅税 脫脱
說説 銳鋭 靑青 淸清 黃黄 晚晩 姬姫 彥彦 强強 旣既 溉漑 囘回 窗窓 竆窮 羣群 畧略 雞鶏 亙亘 聰聡 遙遥
襃褒 𠮟叱 頰頬 剝剥 塡填 噓嘘 摑掴 搔掻 吞呑 嚙噛 繫繋 蟬蝉 蠟蝋 醬醤 顚顛 鷗鴎 瀆涜 焰焔 禱祷 軀躯 俠侠
啞唖 囊嚢 屛屏 潑溌 簞箪 繡繍 萊莱 醱醗 麴麹 攢攅 俱倶 姸妍 𠮷吉 髙高 﨑崎 濵浜 栁柳 桒桑 冨富 凉涼
"""
_MODERN = {pair[0]: pair[1] for pair in _PAIRS.split()}
_OLD_RUN = re.compile(f"[{''.join(_MODERN)}]{{1,8}}")


def modern_kanji(text: str) -> Iterator[Edit]:
    """Modernise kanji, but not in the names that Sudachi knows in this spelling."""
    for match in _OLD_RUN.finditer(text):
        trial = trial_at(text, *match.span())
        if not all(word.is_name and word.end - word.start > 1 for word in trial.own_words):
            yield Edit(*match.span(), "".join(map(_MODERN.__getitem__, match[0])))
