"""The embedding model, and why a note was recalled."""

from dshmem.words import Words

WORDS: Words = {
    "off": ("Search by meaning is turned off in config.yaml.", "config.yaml 中已关闭语义搜索。"),
    "not_fetched": ("The model could not be fetched: {cause}. Search still works by words. HF_ENDPOINT can name a mirror.", "无法获取模型：{cause}。仍可按关键词搜索。可用 HF_ENDPOINT 指定镜像。"),
    "fetch_ended": ("The process that fetches the model ended with status {status}. Run `dshmem index` to try again.", "获取模型的进程已退出，状态码 {status}。可运行 `dshmem index` 重试。"),
    "damaged": ("The downloaded {name} is not the published file, and was thrown away. Run `dshmem index` to try again.", "下载到的 {name} 与发布的文件不符，已丢弃。可运行 `dshmem index` 重试。"),
    "not_loaded": ("The model in {path} could not be loaded. `dshmem index` checks and repairs it.", "无法加载 {path} 中的模型。可运行 `dshmem index` 检查并修复。"),
    "by_meaning": ("close in meaning", "语义相近"),
    "by_hints": ("close to the note's hints", "与笔记的提示语相近"),
    "by_words": ("shares rare words", "含有相同的少见词"),
    "by_both": ("close in meaning, and shares rare words", "语义相近，且含有相同的少见词"),
}
