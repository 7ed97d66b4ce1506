from hanoi_support.durable import check_replaceable

__all__ = ["check_replaceable"]
