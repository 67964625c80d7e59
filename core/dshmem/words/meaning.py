"""The embedding model, and why a note was recalled."""

from dshmem.words import Words

WORDS: Words = {
    "off": ("Search by meaning is turned off by `search.model` in config.yaml.", "config.yaml 中的 `search.model` 已关闭语义搜索。"),
    "not_fetched": ("The model could not be fetched: {cause}. Search still works by words. HF_ENDPOINT can name a mirror.", "无法获取模型：{cause}。仍可按关键词搜索。可用 HF_ENDPOINT 指定镜像。"),
    "fetch_ended": ("The process that fetches the model ended with status {status}. Run `dshmem index` to try again.", "获取模型的进程已退出，状态码 {status}。可运行 `dshmem index` 重试。"),
    "damaged": ("The downloaded {name} is not the published file, and was thrown away. Run `dshmem index` to try again.", "下载到的 {name} 与发布的文件不符，已丢弃。可运行 `dshmem index` 重试。"),
    "not_loaded": ("The model in {path} could not be loaded. `dshmem index` checks and repairs it.", "无法加载 {path} 中的模型。可运行 `dshmem index` 检查并修复。"),
    "by_meaning": ("close in meaning", "语义相近"),
    "by_hints": ("close to the note's hints", "与笔记的提示语相近"),
    "by_words": ("shares rare words", "含有相同的少见词"),
    "by_both": ("close in meaning, and shares rare words", "语义相近，且含有相同的少见词"),
    "alone": ("(by meaning)", "（按语义）"),
    "entry": ("entry, {layer}", "条目，{layer}"),
    "section": ("core section", "核心页分节"),
    "offer": ("Search and recall can also go by meaning, across English and Chinese, with a model that runs on this machine. Download it now ({size} MB)?", "搜索和召回还可以按语义进行，中英文互通，模型在本机运行。现在下载吗（{size} MB）？"),
    "declined": ("Search goes by words. `dshmem index` fetches the model at any time.", "搜索将按关键词进行。随时可运行 `dshmem index` 获取模型。"),
    "fetching": ("Fetching the model ({size} MB)", "正在获取模型（{size} MB）"),
    "embedding": ("Embedding what is new", "正在为新内容生成向量"),
    "indexed": ("Search by meaning is ready. Items embedded now: {count}.", "语义搜索已就绪。本次生成向量的条数：{count}。"),
    "ready": ("Search and recall go by words and meaning.", "搜索和召回按关键词和语义进行。"),
    "absent": ("Search and recall go by words only, as there is no model. `dshmem index` fetches it ({size} MB).", "尚无模型，搜索和召回只按关键词进行。可运行 `dshmem index` 获取（{size} MB）。"),
    "broken": ("The model's files are damaged, so search and recall go by words only. `dshmem index` fetches them again ({size} MB).", "模型文件已损坏，搜索和召回只按关键词进行。可运行 `dshmem index` 重新获取（{size} MB）。"),
}
