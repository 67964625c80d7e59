# Model-labelled: messages that need none of the notes. Every other one, from the second, is held out.
chat:
  [ok, continue, "yes", "no", thanks!, go ahead, "looks good to me", hi, "try again", "wait, stop", "that's not what I meant", "why?", "do the second one", "are you sure about that?", "great, that works now", "hmm, still broken", "keep going", "never mind", "good morning! how are you today?", "explain that more simply", "what did you just change?", "sorry, my mistake", "lol", "I'll be back after lunch", "can you be more concise", "tell me a joke", "which model are you?", "sounds reasonable, do it", "no, the other file", "y",
   好的, 继续, 可以, 谢谢, 嗯, 不对, 再试一次, 你好, 等一下, 就这样吧, 为什么, 用第二个方案, 还是不行, 没问题，开始吧, 说中文, 简单点说, 你刚才改了什么, 辛苦了, 算了不弄了, 我先去吃饭, 明白了, 今天天气怎么样, 讲个笑话, 对，就是这个意思, 不是这个文件, 接着上面的做]
tasks:
  - rename this variable to something clearer
  - write a function that reverses a linked list
  - what is the difference between a process and a thread
  - split this file into two modules
  - add type hints to utils.py
  - explain what this regex does
  - convert this loop to a list comprehension
  - fix the typo in the README
  - how do I center a div
  - remove the unused imports
  - write a docstring for parse_args
  - what does the borrow checker complain about here
  - sort these names alphabetically
  - implement binary search in C
  - show me the files in src
  - read main.py and tell me what it does
  - make this function shorter
  - what's the time complexity of quicksort
  - write a haiku about autumn
  - how do I exit vim
  - turn this class into a dataclass
  - draw a mermaid diagram of these classes
  - use early returns instead of nested ifs
  - write a tic-tac-toe game for the terminal
  - how many lines of code are in this repo
  - what is a monad
  - add a --verbose flag to the script
  - count the words in each file of this folder
  - where is the function slugify defined
  - recommend a book on compilers
  - "what's a good recipe for dinner with eggs and tomatoes"
  - parse this YAML and print the keys
  - extract the duplicated code into a helper
  - the tooltip should appear on hover, not on click
  - write unit tests for the fibonacci function
  - how does async await work in JavaScript
  - replace the switch statement with a lookup table
  - "I have an interview tomorrow and I'm nervous. Could you ask me a few questions about hash maps, trees and graphs, one at a time, and tell me how I did after each?"
  - "The markdown parser treats a line of three dashes inside a code fence as a rule. Find where fences are tracked and fix it, then show me the diff."
  - "Let's sketch a small command-line todo app in Rust. It should have add, list and done, and keep its state in one file. Start with the argument parsing."
  - 把这个函数拆成两个
  - 写一个快速排序
  - 解释一下这段代码
  - 给这个类加上注释
  - Python 的装饰器是怎么回事
  - 把变量名改成驼峰
  - 这个正则是什么意思
  - 删掉没用到的代码
  - 用递归实现斐波那契数列
  - TCP 三次握手是什么
  - 帮我看看当前目录有哪些文件
  - 把 for 循环改成 map
  - 写一个贪吃蛇小游戏
  - 深拷贝和浅拷贝有什么区别
  - 这两个数组怎么求交集
  - 给我推荐几本科幻小说
  - 把这段话润色一下
  - 红黑树的插入过程讲一下
  - 脚本加一个 --help 参数
  - 这个 if 嵌套太深了，重构一下
  - 周末去杭州玩有什么推荐
  - 把配置类改成单例
  - 字符串怎么转成整数
  - 给这个工具函数补几个单元测试
  - 鼠标悬停的时候显示提示
  - React 的 useEffect 什么时候执行
  - 找一下哪里调用了 format_name
  - 我想学 Rust，应该从哪里开始？之前只写过 Python 和一点点 C，每天大概有一个小时的时间。
  - 这个解析器遇到嵌套的括号会死循环，帮我找到原因并修掉，改完把差异给我看一下。
  - 二叉树的层序遍历怎么写
# These share a word or a field with some note, and still do not need it.
near:
  - release the lock before returning from this function
  - what does the SQL HAVING clause do
  - write a Dockerfile for a hello world Flask app
  - order the imports by length
  - move the cursor to the end of the input after paste
  - what is the history of the Redis project
  - flag any functions longer than fifty lines
  - the branch in this if statement is unreachable
  - compute the log of each value in the array
  - what does git stash do
  - write a regex that validates an email address
  - roll a six-sided die a thousand times and plot it
  - 用数组实现一个循环队列
  - 堆排序的原理是什么
  - Java 的接口和抽象类有什么区别
  - 写个函数判断某一年是不是闰年
  - 数据库的三大范式是什么
  - 用 canvas 画一个时钟
  - 图片转成灰度的算法
  - Go 的切片和数组有什么不同
logs:
  - |
    why does this happen?
    Traceback (most recent call last):
      File "/srv/app/report.py", line 88, in <module>
        main()
      File "/srv/app/report.py", line 71, in main
        rows = [shape(row) for row in read(path)]
      File "/srv/app/report.py", line 40, in shape
        return row["name"].strip().title()
    AttributeError: 'NoneType' object has no attribute 'strip'
  - |
    error[E0502]: cannot borrow `items` as mutable because it is also borrowed as immutable
      --> src/main.rs:14:9
       |
    12 |     for item in &items {
       |                 ------ immutable borrow occurs here
    14 |         items.push(item.clone());
       |         ^^^^^^^^^^^^^^^^^^^^^^^^ mutable borrow occurs here
    error: could not compile `demo` (bin "demo") due to 1 previous error
  - |
    这个报错怎么回事
    TypeError: Cannot read properties of undefined (reading 'map')
        at TagList (TagList.tsx:12:18)
        at renderWithHooks (react-dom.development.js:16305:18)
        at mountIndeterminateComponent (react-dom.development.js:20074:13)
        at beginWork (react-dom.development.js:21587:16)
        at performUnitOfWork (react-dom.development.js:26557:12)
  - |
    Exception in thread "main" java.lang.ArrayIndexOutOfBoundsException: Index 5 out of bounds for length 5
        at com.example.matrix.Grid.cell(Grid.java:31)
        at com.example.matrix.Grid.neighbours(Grid.java:58)
        at com.example.matrix.Life.step(Life.java:22)
        at com.example.matrix.Main.main(Main.java:9)
    帮我看看
  - |
    src/shapes.py:3:1: F401 'os' imported but unused
    src/shapes.py:18:80: E501 line too long (97 > 79 characters)
    src/shapes.py:44:5: E722 do not use bare 'except'
    src/vector.py:7:1: E302 expected 2 blank lines, found 1
    src/vector.py:29:12: E711 comparison to None should be 'if cond is None:'
    fix these
  - |
    main.c: In function 'main':
    main.c:21:5: warning: implicit declaration of function 'strlen' [-Wimplicit-function-declaration]
    main.c:34:17: error: expected ';' before 'return'
    main.c:40:1: warning: control reaches end of non-void function [-Wreturn-type]
    make: *** [Makefile:4: main.o] Error 1
  - |
    2026-05-02 10:00:01 INFO starting simulation seed=42 cells=4096
    2026-05-02 10:00:02 INFO step=100 energy=-1.2031 accepted=0.44
    2026-05-02 10:00:03 INFO step=200 energy=-1.3310 accepted=0.41
    2026-05-02 10:00:04 INFO step=300 energy=-1.3987 accepted=0.39
    2026-05-02 10:00:05 INFO step=400 energy=-1.4102 accepted=0.38
    2026-05-02 10:00:06 INFO step=500 energy=-1.4120 accepted=0.38
    2026-05-02 10:00:07 INFO finished in 6.1s
    has it converged?
  - |
    优化一下这段
    def primes(n):
        found = []
        for i in range(2, n):
            for j in range(2, i):
                if i % j == 0:
                    break
            else:
                found.append(i)
        return found
# For search: these should find nothing at all.
gibberish:
  [asdfgh, qwxzv, zzqqxx, "xkcdq plorb", "jjjj kkkk", lkjhgf, "fnord blarg wibble", xyzzy, qqqqqq, "a8f3k2 zz9", "!!!???", 魑魅魍魉, 呃呃呃呃, 犇骉麤, "grzlt mvpx", wrrbt, "blorptastic", "hjkl hjkl", zxcvbnm, 啊吧额佛, zzzznotfound, "florble snizzwick", kvapfeusq, "omdy dwuxq", zzz-no-such-thing-123]
elsewhere:
  [giraffe, "banana smoothie", "medieval castle", 长颈鹿, 红烧肉, "volcano eruption", saxophone, 唐诗三百首, "knitting patterns", 足球比赛]
